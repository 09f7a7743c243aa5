#pragma once

#include <string>
#include <vector>

#include "core/analysis/findings/findings.hpp"
#include "core/analysis/verify/instructions.hpp"
#include "core/engine/run/run_scene.hpp"

// What `pitchlab run` prints and `pitchlab verify` records.
namespace pitchlab {

struct CellComparison;

// The JSON has one line for each file, as docs/command-line.md describes.
std::string jsonReport(const std::string& file, const Scene& scene, const SceneRun& run,
                       const std::vector<Finding>& findings, const CellComparison* comparison);
std::string jsonError(const std::string& file, const std::string& error);
// For tests/recordings: one line for a scene with what the GPU made of it, and a line for each instruction.
std::string jsonRecording(const std::string& id, const Scene& scene, const Trace& trace);
std::string jsonRecording(const InstructionResults& results);

// For a recorded program: its calls and output, then each finding as a compiler would print it.
std::string programReport(const Scene& scene, const SceneRun& run, const std::vector<Finding>& findings,
                          const Backends& backends);
// Its findings alone.
std::string findingsReport(const Scene& scene, const SceneRun& run, const std::vector<Finding>& findings,
                           const Backends& backends);
// A line that describes the buffer, and the values in its upper left corner.
std::string bufferPicture(const Trace& trace, BufferId id);
// For people: the steps, the findings, and the upper left corner of each buffer.
std::string textReport(const std::string& file, const Scene& scene, const SceneRun& run,
                       const std::vector<Finding>& findings, const Backends& backends);

}  // namespace pitchlab
