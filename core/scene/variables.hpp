#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/units.hpp"
#include "core/scene/scene.hpp"

namespace pitchlab {

// The integers that an expression can name at one point of a scene: the defines, and the pitch
// variables set so far. A define is worked out when first used, so it may mention a pitch variable.
class Variables {
 public:
  Variables() = default;
  explicit Variables(const std::vector<Define>& defines);

  // Throws InputError.
  int64_t evaluate(std::string_view expression);
  std::optional<int64_t> tryEvaluate(std::string_view expression);

  // The expression must evaluate.
  bool meansTheSameInC(std::string_view expression);

  bool isDefine(std::string_view name) const { return defines_.contains(name); }
  bool isPitch(std::string_view name) const { return pitches_.contains(name); }
  void setPitch(const std::string& name, Bytes pitch);

 private:
  struct Definition {
    std::string expression;
    std::optional<int64_t> value;
  };

  int64_t lookUp(std::string_view name);

  std::map<std::string, Definition, std::less<>> defines_;
  std::map<std::string, Bytes, std::less<>> pitches_;
  // The defines being worked out, outermost first.
  std::vector<std::string> pending_;
};

}  // namespace pitchlab
