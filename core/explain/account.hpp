#pragma once

#include <string>
#include <vector>

#include "core/trace/trace.hpp"

namespace pitchlab {

enum class Tone : uint8_t { Plain, Aside, Alarm };

struct Remark {
  Tone tone = Tone::Plain;
  std::string text;
};

// What a step did or why it did not, in a few sentences. Earlier failures come first: they are the likely cause.
std::vector<Remark> accountOf(const Scene& scene, const Trace& trace, size_t step);

}  // namespace pitchlab
