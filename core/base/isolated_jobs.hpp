#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>

#include "core/base/units.hpp"

namespace pitchlab {

// Jobs that must not harm each other or their caller, even if they crash, hang or fill the memory. The platform runs
// each in a copy of the process, so the caller must have no other thread at work.
struct IsolatedJobs {
  using Send = std::function<void(std::string_view)>;

  size_t count = 0;
  size_t atOnce = 1;
  // For each job.
  std::chrono::seconds patience{};
  Bytes memory;
  // In the copy.
  std::function<void(size_t job, const Send& send)> work;
  // In the caller, as each job ends in whatever way, with all that it has sent.
  std::function<void(size_t job, const std::string& sent, bool wasTooSlow)> take;
};

}  // namespace pitchlab
