#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/edit/change.hpp"
#include "core/engine/kernel/launch_report.hpp"
#include "core/engine/run/trace.hpp"

namespace pitchlab {

class Compiler;

// A mistake, explained with the scene's own numbers.
struct Finding {
  FindingKind kind = FindingKind::BadArgument;
  std::string message;
  // The one to blame.
  std::optional<Slot> argument = {};
  // The bytes to light.
  std::vector<Access> cells = {};
  // Has been tried, and mends what the finding names.
  std::optional<Change> fix = {};
  Severity severity = usualSeverityOf(kind);
  // Counts from 0. Empty for a finding about the whole scene.
  std::optional<size_t> step = {};
  // In the source, or 0.
  int line = 0;
  // Of a launch: the first that made the mistake.
  std::optional<ThreadId> thread = {};
  // Of a race: the line of the other access.
  int otherLine = 0;
};

// The findings of a scene that has run, in the order of the steps, and for each step the worst first. Steps that the
// trace has beyond the scene's are left out. With a compiler, fixes that edit a kernel's text are tried too.
std::vector<Finding> findingsOf(const Scene& scene, const Trace& trace, const std::stop_token& stop = {},
                                Compiler* compiler = nullptr);

}  // namespace pitchlab
