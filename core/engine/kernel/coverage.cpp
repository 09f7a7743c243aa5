#include "core/engine/kernel/coverage.hpp"

#include "core/engine/kernel/region_list.hpp"

namespace pitchlab {
namespace {

constexpr size_t kMostPaddingAccesses = 1 << 16;

// The distance between the accesses of two neighbouring threads. `step` is 1, 3 or 9 for x, y or z. The search starts
// away from the grid's edge, since a stencil's clamp disturbs the first row.
std::optional<Bytes> strideAlong(const CornerAccesses& seen, size_t step) {
  for (size_t to = seen.size(); to-- > 0;) {
    if (to / step % 3 == 0) continue;
    const std::optional<Witness>& here = seen.at(to);
    const std::optional<Witness>& before = seen.at(to - step);
    if (here && before) return here->offset - before->offset;
  }
  return std::nullopt;
}

std::vector<Strides> stridesOf(const GlobalObject& object) {
  std::vector<Strides> all;
  for (const auto& [instruction, seen] : object.cornerAccesses) {
    const auto first = std::ranges::find_if(seen, [](const auto& each) { return each.has_value(); });
    if (first == seen.end()) continue;
    all.push_back({first->value_or(Witness()), {strideAlong(seen, 1), strideAlong(seen, 3), strideAlong(seen, 9)}});
  }
  std::ranges::stable_sort(all, {}, [](const Strides& each) { return each.witness.line; });
  return all;
}

// The runs of bytes that were read or written, in rising order. `found` gets a run's start and end.
template <class Found>
void forEachRun(const GlobalObject& object, bool ofWrites, const Found& found) {
  if (object.lowerBound >= object.upperBound) return;
  const unsigned shift = object.cellShift;
  const size_t first = object.lowerBound >> shift;
  const size_t end = ((object.upperBound - 1) >> shift) + 1;
  const auto foundCells = [&](size_t from, size_t to) { found(bytesOf(from << shift), bytesOf(to << shift)); };
  if (object.logging == Logging::Full) return object.log.forEachRun(ofWrites, first, end, foundCells);
  object.common->cells.forEachRun(ofWrites, first, end, foundCells);
}

bool reachesPadding(const Layout& rows, Bytes granule, Bytes start, Bytes end) {
  const Bytes data = roundUp(rows.rowBytes, granule);
  return data < rows.pitch && start % rows.pitch + (end - start) > data;
}

// The log has only the last thread for each cell, which is enough to name one and to count them roughly.
void collectPadding(const GlobalObject& object, const Clock& clock, const Layout& rows, const Region& run, bool isWrite,
                    std::vector<Witness>& found) {
  const Bytes step = object.log.granule();
  const Bytes data = roundUp(rows.rowBytes, step);
  for (Bytes row = run.offset - run.offset % rows.pitch; row < run.end(); row = row + rows.pitch) {
    const Bytes end = std::min(run.end(), row + rows.pitch);
    for (Bytes at = std::max(run.offset, row + data); at < end && found.size() < kMostPaddingAccesses; at = at + step) {
      const AccessStamp stamp = object.log.stampAt(at, isWrite);
      if (stamp.time() != 0) found.push_back(witnessFromStamp(stamp, *clock.blocks, at, step, isWrite));
    }
  }
}

}  // namespace

BufferUse summarize(Execution& execution, const GlobalObject& object, const Layout& rows) {
  const Buffer& buffer = execution.plan.buffers[object.index];
  BufferUse use = object.use;
  use.strides = stridesOf(object);

  // The bytes that were written and read, as regions.
  std::vector<Witness> inPadding;
  for (const bool ofWrites : {true, false}) {
    RegionList regions(buffer.type.size());
    forEachRun(object, ofWrites, [&](Bytes start, Bytes end) {
      regions.add(start, std::min(end, buffer.size));
      if (!reachesPadding(rows, object.granule(), start, end)) return;
      // Only stamps can say who went there.
      if (object.logging != Logging::Full) execution.lookCloser(object, Logging::Full);
      collectPadding(object, execution.clock, rows, {start, end - start}, ofWrites, inPadding);
    });
    (ofWrites ? use.written : use.read) = regions.finish();
  }
  const auto hasManyWriters = [&](const Region& run) {
    return object.log.stampAt(run.offset + Bytes(run.width.count / 2), true).has(AccessStamp::kManyThreads);
  };
  use.isWrittenTwice =
      object.logging == Logging::Full && !use.hasAtomics && !use.written.empty() && hasManyWriters(use.written.front());

  // An incident counts its threads block by block, so they must come in order.
  std::ranges::stable_sort(inPadding, {}, &Witness::thread);
  for (const Witness& witness : inPadding) {
    Incident& incident = execution.note(IncidentKind::Padding, object.index, witness);
    incident.buffer = object.index;
    incident.size = buffer.size;
  }
  return use;
}

}  // namespace pitchlab
