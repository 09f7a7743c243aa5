#include "app/render/atlas.hpp"

#include <algorithm>

#include "core/engine/memory/texel_checksum.hpp"
#include "core/engine/memory/tile_on_cpu.hpp"

namespace pitchlab {

int64_t texelsIn(std::span<const TileRequest> orders) {
  int64_t count = 0;
  for (const TileRequest& order : orders) count += order.tile.texels();
  return count;
}

// After a small change to a large buffer, only the rows that it touched are made again.
HostAtlas::Made HostAtlas::make(const Trace& trace, const TileRequest& order, Made before) {
  const BufferState& state = trace.buffers[order.buffer];
  if (trace.backend != Backend::Model) return {texelsOf(order.tile, state.contents)};
  // Two versions can be compared if their undo lists lead back to the same one.
  const auto root = [](uint64_t own, const UndoList& undo) { return undo.empty() ? own : undo.front()->fingerprint; };
  if (root(before.fingerprint, before.undo) != root(state.fingerprint, state.undo) ||
      (before.undo.empty() && state.undo.empty()))
    return {texelsOf(order.tile, state.contents), state.fingerprint, state.undo};
  // They differ in the regions that only one of the lists has.
  const auto [undone, done] = std::ranges::mismatch(before.undo, state.undo);
  std::vector<Region> changed;
  for (const auto& undo : std::ranges::subrange(undone, before.undo.end())) changed.push_back(undo->region);
  for (const auto& undo : std::ranges::subrange(done, state.undo.end())) changed.push_back(undo->region);
  updateTexels(before.texels, order.tile, state.contents, changed);
  return {std::move(before.texels), state.fingerprint, state.undo};
}

void HostAtlas::fill(const Trace& trace, const std::vector<TileRequest>& orders) {
  if (orders == orders_) return;
  const std::vector<TileRequest> before = std::exchange(orders_, {});
  std::vector<Made> old = std::exchange(made_, {});
  buffer.expected = {};
  if (!buffer.holds(texelsIn(orders))) buffer.growFor(texelsIn(orders));
  // Each tile is kept, updated or made anew, and all are sent.
  TexelBuffer::Expected sent;
  for (const TileRequest& order : orders) {
    const auto isAlike = [&](const TileRequest& each) {
      return each.buffer == order.buffer && each.tile == order.tile;
    };
    const auto same = static_cast<size_t>(std::ranges::find_if(before, isAlike) - before.begin());
    Made found = same < before.size() ? std::exchange(old[same], {}) : Made();
    const bool isKept = !found.texels.empty() && before[same].serial == order.serial;
    made_.push_back(isKept ? std::move(found) : make(trace, order, std::move(found)));
    buffer.write(sent.count, made_.back().texels);
    for (const Texel texel : made_.back().texels)
      sent.checksum += checksumTerm(texel, static_cast<uint32_t>(sent.count++));
  }
  buffer.expected = sent;
  orders_ = orders;
}

}  // namespace pitchlab
