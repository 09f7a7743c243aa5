#pragma once

#include "core/formats/code_out/code.hpp"
#include "core/scene/names.hpp"
#include "core/scene/variables.hpp"

namespace pitchlab {

// What the statements before a step have declared.
struct CodeScope {
  Names names;
  Variables variables;
  std::set<std::string, std::less<>> pitchVariables = {};
  std::set<std::string, std::less<>> arrays = {};
  std::set<std::string, std::less<>> mipmappedArrays = {};

  // The pointer's text, unless C would get another address from it or has no arithmetic for it, as for a cudaArray_t.
  // It then gets its planned offset in bytes.
  std::string pointerInC(const std::string& text, const Pointer& planned);
};

// The statements that make one call and check it. Not for a fetch or a launch.
Code statementsOf(const Step& step, const PlannedStep& planned, const Plan& plan, CodeScope& scope);

}  // namespace pitchlab
