#pragma once

#include <map>
#include <string>

#include "core/engine/plan.hpp"
#include "core/scene/variables.hpp"

namespace pitchlab {

// What each name means at one point of a scene. Turns a step's text into arguments, and throws
// InputError for whatever a compiler would refuse.
class Scope {
 public:
  explicit Scope(const Scene& scene) : variables_(scene.defines) {}

  Arguments bind(const Step& step, const Plan& plan);
  // Gives meaning to the names that a planned step introduces.
  void declare(const Step& step, const PlannedStep& planned, const Plan& plan);
  void declareSymbol(BufferId id, const Plan& plan);
  // Evaluates the defines that no step used, so that none hides an error.
  void checkDefines(const Scene& scene);

 private:
  struct Object {
    bool isTexture = false;
    ElementType type;
    // Empty if the creating call failed, which leaves a null handle.
    std::optional<size_t> id;
  };

  // A plan's streams or its events by name, since a loop may make very many. A number is as Argument::number has it.
  struct HandleNames {
    std::map<std::string, int64_t, std::less<>> numbers;
    size_t known = 0;

    std::optional<int64_t> find(const std::vector<NamedHandle>& handles, std::string_view name);
    // `unknown` is the text for a name that no earlier step has made.
    int64_t numberOf(const std::vector<NamedHandle>& handles, std::string_view name, const char* unknown);
  };

  Argument bindField(const Parameter& parameter, const std::string& text, const Step& step, const Plan& plan);
  Pointer bindPointer(const std::string& text, const Plan& plan);
  Argument bindSymbol(std::string_view text, const Plan& plan);
  Argument bindKernelArgument(std::string_view text, const Plan& plan, int depth = 0);
  const Object& find(const std::string& name, bool texture, const Plan& plan) const;
  void checkNewName(const std::string& name, const Plan& plan);

  Variables variables_;
  std::map<std::string, Object, std::less<>> objects_;
  HandleNames streams_;
  HandleNames events_;
};

}  // namespace pitchlab
