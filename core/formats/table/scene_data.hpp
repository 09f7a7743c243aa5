#pragma once

#include "core/edit/drawing.hpp"
#include "core/engine/run/trace.hpp"
#include "core/formats/table/table.hpp"

// Between users' matrices and scenes.
namespace pitchlab {

// The matrix as `src` on the host, copied whole into pitched device memory.
Scene sceneWith(const Table& table, const std::string& title);
// A scene of the workbench's shape with the matrix as its source. Empty for any other scene, and for a volume.
std::optional<Scene> benchWith(const Table& table, const Scene& scene, const Plan& plan);
// The same with the drawing of another tab. The destination of a copy only grows.
Result<Scene> benchWith(const Drawing& drawing, const Scene& scene, const Plan& plan);
// "Read 4 × 3 float.", and the table's remarks.
std::string summaryOf(const Table& table);

// Writes the buffer as it is drawn, without its padding. The path's extension chooses CSV or .npy. Gives how many
// scalars were never written.
Result<int64_t> saveBuffer(const Trace& trace, BufferId id, const std::string& path);

}  // namespace pitchlab
