#pragma once

#include "app/lesson/lesson.hpp"

namespace pitchlab {

struct Judgement {
  bool hasPassed = false;
  // At which sizes it passed, or where it first went wrong.
  std::string text;
};

// Runs the attempt and the solution on the model, at each size. The attempt passes if it has no error that the solution
// lacks, leaves the same bytes in the goal's buffers, and keeps the limits. Last, the inputs get other values.
Judgement judge(const Challenge& challenge, const Scene& attempt, const Backends& backends,
                const std::stop_token& stop = {});

}  // namespace pitchlab
