#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "core/trace/run_scene.hpp"

namespace pitchlab {

inline constexpr int kExitSuccess = 0;
inline constexpr int kExitFailedCall = 1;
inline constexpr int kExitBadInput = 2;

struct RunOptions {
  std::vector<std::string> files;
  bool json = false;
  BackendChoice backend = BackendChoice::Auto;
};

// Each returns the exit status.
int runCommand(const RunOptions& options, std::ostream& out, std::ostream& errors);
int doctorCommand(std::ostream& out);

}  // namespace pitchlab
