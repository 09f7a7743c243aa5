#pragma once

#include <unordered_map>

#include "core/analysis/findings/step_context.hpp"
#include "core/engine/run/trace.hpp"

namespace pitchlab {

// Looking for a mistake can take a walk through all uses of a buffer, which a long loop must not pay in every round.
// This tells the steps that can bring no news: many before them made the same call on the same memory, with the same
// sizes and the same outcome. A step that fails in a new way is never among them.
class RepeatedSteps {
 public:
  // Counts the context's step, and gives whether it needs examining.
  bool isNew(const StepContext& context, const StepResult& result);
  // That step has findings. A program's are reported once for each line, but a scene's for each step.
  void noteFindings(const StepContext& context);

 private:
  // By all that the steps have in common.
  std::unordered_map<std::string, int> counts_;
  int* latest_ = nullptr;
};

}  // namespace pitchlab
