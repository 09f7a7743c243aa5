#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/trace/trace.hpp"

namespace pitchlab {

enum class Severity : uint8_t { Error, Warning, Note };

std::string_view severityName(Severity severity);

struct Finding {
  std::string_view kind;
  Severity severity = Severity::Error;
  // Counts from 0. Empty for a finding about the whole scene.
  std::optional<size_t> step;
  std::string message;
};

// The rules that the run broke, and what the model leaves out.
std::vector<Finding> findingsOf(const Scene& scene, const Trace& trace);

}  // namespace pitchlab
