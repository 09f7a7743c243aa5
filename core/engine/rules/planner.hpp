#pragma once

#include "core/engine/plan.hpp"
#include "core/engine/rules/scope.hpp"

namespace pitchlab {

// Plans a scene one step at a time. Keeps references to its arguments, and throws InputError where planScene fails.
class Planner {
 public:
  // `plan` starts empty.
  Planner(const Scene& scene, const DeviceProfile& profile, Plan& plan);

  void add(const Step& step);
  // What the rules would make of a step that makes and frees nothing. It is not added.
  Ruling judge(const Step& step);
  void checkDefines() { scope_.checkDefines(scene_); }

 private:
  void addSymbols();
  bool isHiddenByStep(const std::string& name) const;
  // Gives a new buffer its width for drawing, and counts it against the limit.
  void admit(Buffer& buffer);

  const Scene& scene_;
  Scope scope_;
  Plan& plan_;
  Bytes inUse_;
};

}  // namespace pitchlab
