#pragma once

#include "app/cli/options.hpp"
#include "core/analysis/compare/expectation.hpp"

namespace pitchlab {

// The options with which `run` and `render` compare a buffer with what was meant.
struct CompareOptions {
  std::optional<std::string> compare;
  std::string absolute;
  std::string relative;
  // Counts from 1.
  std::optional<int64_t> step;

  CliOptions options();
  // Empty without --compare. Throws InputError, which names the option.
  std::optional<Expectation> expectationFor(const Scene& scene) const;
};

}  // namespace pitchlab
