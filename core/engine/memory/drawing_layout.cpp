#include "core/engine/memory/drawing_layout.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/engine/memory/row_evidence.hpp"

namespace pitchlab {
namespace {

using Source = RowEvidence::Source;

constexpr int64_t kColumnsOfFlatMemory = 16;
constexpr int64_t kLongestLine = 64;
// A picture counts cells in ints, so a longer row or column is folded.
constexpr int64_t kLongestSide = int64_t{1} << 30;
constexpr int64_t kColumnsOfHugeMemory = int64_t{1} << 16;
// Enough for a matrix that goes from the host through a few device buffers and back.
constexpr size_t kMostTwins = 8;

// For memory that nothing gives rows to. A program's arrays are often long, and are folded to about a square.
Layout plainLayout(const Plan& plan, const Buffer& buffer) {
  if (!plan.recording) return isOnDevice(buffer.space) ? denseRows(buffer, kColumnsOfFlatMemory) : buffer.layout;
  const auto side = static_cast<uint64_t>(std::sqrt(buffer.size.asReal() / buffer.type.size().asReal()));
  return denseRows(buffer, std::max(kColumnsOfFlatMemory, static_cast<int64_t>(std::bit_ceil(side))));
}

// Not a symbol, whose declaration gives its rows.
bool isDeviceAllocation(const Buffer& buffer) { return buffer.space == Space::Device && buffer.symbol == nullptr; }

int64_t shapeOf(const Plan& plan, const Buffer& buffer, int axis) {
  return plan.steps[buffer.createdAt].arguments[{Role::Shape, Side::Neither, axis}].number;
}

bool hasShape(const Plan& plan, const Buffer& buffer) {
  return shapeOf(plan, buffer, 0) > 1 || shapeOf(plan, buffer, 1) > 1 || shapeOf(plan, buffer, 2) > 1;
}

// By the allocation, and its `shape` and `rowPitch`.
Layout statedLayout(const Plan& plan, BufferId id, const LaunchReports& launches) {
  const Buffer& buffer = plan.buffers[id];
  if (!isDeviceAllocation(buffer)) return buffer.layout;
  const bool isShaped = hasShape(plan, buffer);
  const Bytes row = buffer.type.bytesIn(Elements(shapeOf(plan, buffer, 0)));
  if (buffer.isPitched) {
    Layout layout = buffer.layout;
    if (isShaped) layout.rowBytes = row;
    return layout;
  }
  const int64_t height = shapeOf(plan, buffer, 1);
  const int64_t depth = shapeOf(plan, buffer, 2);
  const int64_t sliceHeight = depth > 1 ? height : 0;
  const Bytes rowPitch = plan.steps[buffer.createdAt].arguments.bytes(Role::RowPitch);
  if (!rowPitch.isZero()) return {isShaped ? row : rowPitch, rowPitch, sliceHeight};
  // Rows of that shape may have padding, which only a call's pitch shows.
  const Bytes used = evidenceOfCalls(plan, id, launches).layout.pitch;
  const bool isPadded = used > row && used * height * depth == buffer.size;
  return {row, isPadded ? used : row, sliceHeight};
}

RowEvidence ownEvidence(const Plan& plan, BufferId id, const LaunchReports& launches) {
  const Buffer& buffer = plan.buffers[id];
  if (!hasGuessedRows(plan, id)) return {Source::Stated, statedLayout(plan, id, launches), buffer.createdAt};
  if (buffer.drawnWidth > 0) return {Source::Stated, denseRows(buffer, buffer.drawnWidth), buffer.createdAt};
  return evidenceOfCalls(plan, id, launches);
}

// A flat copy keeps a matrix as it is, so what is known of one side holds for the other.
RowEvidence bestEvidence(const Plan& plan, BufferId id, const LaunchReports& launches) {
  RowEvidence best = ownEvidence(plan, id, launches);
  std::vector<Twin> reached{{id, 0}};
  for (size_t next = 0; next < reached.size() && best.source != Source::Stated; ++next) {
    for (const Twin& twin : twinsOf(plan, reached[next].buffer)) {
      if (reached.size() > kMostTwins || std::ranges::count(reached, twin.buffer, &Twin::buffer) > 0) continue;
      reached.push_back({twin.buffer, std::max(twin.step, reached[next].step)});
      const RowEvidence found = ownEvidence(plan, twin.buffer, launches);
      const bool hasRows = found.layout.pitch < plan.buffers[id].size;
      if (hasRows && found.source > best.source)
        best = {found.source, found.layout, std::max(found.step, reached.back().step)};
    }
  }
  return best;
}

// Rows of at least one byte, which cover the buffer.
Layout covering(const Buffer& buffer, Layout layout) {
  if (buffer.size.isZero()) return {buffer.type.size(), buffer.type.size()};
  layout.pitch = std::clamp(layout.pitch, Bytes(1), buffer.size);
  if (layout.pitch / buffer.type.size() > kLongestSide || divideUp(buffer.size, layout.pitch) > kLongestSide)
    layout = denseRows(buffer, kColumnsOfHugeMemory);
  layout.rowBytes = std::clamp(layout.rowBytes, Bytes(1), layout.pitch);
  const int64_t rows = divideUp(buffer.size, layout.pitch);
  if (layout.height <= 0 || rows % layout.height != 0) layout.height = rows;
  layout.depth = rows / layout.height;
  return layout;
}

bool isUsable(const Plan& plan, const Buffer& buffer, const RowEvidence& evidence) {
  if (evidence.source != Source::FlatCall) return evidence.source != Source::None;
  // A program's flat calls often move lines that are too long to read. A scene's author has chosen the host's shape.
  return plan.recording ? evidence.layout.pitch <= buffer.type.size() * kLongestLine : isOnDevice(buffer.space);
}

}  // namespace

Layout drawingLayout(const Plan& plan, BufferId id, const LaunchReports& launches) {
  const Buffer& buffer = plan.buffers[id];
  const RowEvidence evidence = bestEvidence(plan, id, launches);
  return covering(buffer, isUsable(plan, buffer, evidence) ? evidence.layout : plainLayout(plan, buffer));
}

const Layout& DrawingLayouts::of(BufferId id) {
  const auto known = layouts_.find(id);
  if (known != layouts_.end()) return known->second;
  return layouts_[id] = drawingLayout(plan_, id, launches_);
}

bool hasStatedRows(const Plan& plan, BufferId id) {
  const Buffer& buffer = plan.buffers[id];
  if (buffer.isPitched || buffer.space == Space::Array || buffer.layout.rowCount() > 1) return true;
  if (buffer.symbol != nullptr) return false;
  return !plan.steps[buffer.createdAt].arguments.bytes(Role::RowPitch).isZero() || shapeOf(plan, buffer, 1) > 1;
}

bool hasGuessedRows(const Plan& plan, BufferId id) {
  const Buffer& buffer = plan.buffers[id];
  if (hasStatedRows(plan, id)) return false;
  return !isDeviceAllocation(buffer) || !hasShape(plan, buffer);
}

std::map<std::string, int64_t> widthsKnownLater(const Plan& plan, size_t step) {
  std::map<std::string, int64_t> widths;
  for (BufferId id = 0; id < plan.buffers.size(); ++id) {
    const Buffer& buffer = plan.buffers[id];
    if (!buffer.isAliveAfter(step)) continue;
    const RowEvidence evidence = bestEvidence(plan, id, kNoLaunchReports);
    const Bytes pitch = evidence.layout.pitch;
    if (evidence.step > step && isUsable(plan, buffer, evidence) && (pitch % buffer.type.size()).isZero())
      widths[buffer.name] = pitch / buffer.type.size();
  }
  return widths;
}

}  // namespace pitchlab
