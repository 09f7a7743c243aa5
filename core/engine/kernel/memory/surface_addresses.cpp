#include "core/engine/kernel/memory/surface_addresses.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "core/engine/kernel/incident_text.hpp"
#include "core/engine/ptx/addresses.hpp"

namespace pitchlab {
namespace {

// x is in bytes.
using SurfacePlace = std::array<int64_t, 3>;

// The first axis on which the place lies outside.
std::optional<size_t> axisOutside(const SurfacePlace& place, const SurfacePlace& last) {
  for (size_t axis = 0; axis < 3; ++axis) {
    if (place.at(axis) < 0 || place.at(axis) > last.at(axis)) return axis;
  }
  return std::nullopt;
}

// For cudaBoundaryModeTrap.
void noteOutsideSurface(Execution& execution, const WarpInstruction& issued, size_t lane, TextureId id, size_t axis,
                        const SurfacePlace& place, const SurfacePlace& last) {
  Witness witness = execution.witness(issued, lane);
  witness.isWrite = issued.instruction.texture.operation == ptx::TextureOperation::SurfaceWrite;
  Incident& incident = execution.note(IncidentKind::OutsideSurface, id, witness);
  if (incident.name.empty()) {
    const bool isLayer = axis == 2 && issued.instruction.texture.isLayered;
    constexpr std::array kUnits{"arrays.x_counts", "arrays.y_counts", "arrays.z_counts"};
    incident.buffer = execution.plan.textures[id].buffer;
    incident.name = sentences({tr("arrays.outside_surface", threadText(execution.launch, witness.thread),
                                  witness.isWrite ? tr("kernel.writes") : tr("kernel.reads"),
                                  isLayer ? "layer" : std::string(1, "xyz"[axis]), place.at(axis), last.at(axis)),
                               tr(kUnits.at(axis)), tr("arrays.or_boundary_mode")});
  }
}

}  // namespace

void leaveAddressUndefined(const WarpInstruction& issued, size_t lane) {
  issued.setResult(0, lane, 1, ptx::kUndefined);
}

bool findSurfaceAddress(Execution& execution, const WarpInstruction& issued, size_t lane, TextureId id,
                        const GlobalObject& array) {
  const ptx::TextureMode mode = issued.instruction.texture;
  SurfacePlace place{};
  Marks marks = ptx::kAddress;
  for (size_t axis = 0; axis < 3; ++axis) {
    place.at(axis) = static_cast<int32_t>(issued.in(axis).get(lane, false));
    marks |= issued.in(axis).marks.lanes[lane];
  }
  if ((marks & ptx::kUndefined) != 0) {
    leaveAddressUndefined(issued, lane);
    return true;
  }
  // A layer's number has 16 bits.
  if (mode.isLayered) place[2] &= 0xFFFF;

  // The hardware knows the rows' length in bytes, and not what their elements are.
  const Region region = execution.plan.textures[id].region();
  const int64_t size = issued.instruction.accessBytes();
  const SurfacePlace last{(region.width.count / size - 1) * size, region.height - 1, region.depth - 1};
  const auto outside = axisOutside(place, last);
  if (outside && mode.boundary == ptx::Boundary::Trap) {
    noteOutsideSurface(execution, issued, lane, id, *outside, place, last);
    return false;
  }
  if (place[0] % size != 0) {
    Witness witness = execution.witness(issued, lane, region.at({Bytes(place[0]), place[1], place[2]}), Bytes(size));
    witness.isWrite = mode.operation == ptx::TextureOperation::SurfaceWrite;
    Incident& incident = execution.noteIn(array, IncidentKind::Misaligned, witness);
    if (incident.name.empty()) incident.name = std::to_string(place[0]);
    return false;
  }
  if (outside && (mode.boundary == ptx::Boundary::Zero || last[0] < 0)) {
    issued.setResult(0, lane, 0, marks);
    return true;
  }
  for (size_t axis = 0; axis < 3; ++axis) place.at(axis) = std::clamp<int64_t>(place.at(axis), 0, last.at(axis));
  const Bytes offset = region.at({Bytes(place[0]), place[1], place[2]});
  // The model's rows have no padding, so such a row may start where the access cannot.
  if (offset.count % size != 0)
    execution.giveUp(IncidentKind::NotModelled, issued, "suld/sust (row bytes % " + std::to_string(size) + " != 0)");
  issued.setResult(0, lane, ptx::addressOfMemory(array.index) + offset.asSize(), marks);
  return true;
}

}  // namespace pitchlab
