#include "core/engine/kernel/order/block_log.hpp"

namespace pitchlab {
namespace {

constexpr size_t kFirstTableSize = 256;
constexpr auto kLineCells = static_cast<int64_t>(CellBits::kLine);

}  // namespace

BlockLog::BlockLog(Bytes size, Bytes granule)
    : stamps_(roundUp(size, granule * kLineCells), granule),
      shift_(static_cast<unsigned>(std::countr_zero(granule.asSize()))),
      table_(kFirstTableSize) {}

// Eight neighbouring lines stay neighbours in the table, which is kind to the cache.
size_t BlockLog::freeOrOwnPlace(size_t line) const {
  const size_t mask = table_.size() - 1;
  size_t place = (line + static_cast<size_t>(uint64_t{line / 8} * 0x9E3779B97F4A7C15U >> 32U)) & mask;
  while (table_[place] != 0 && lines_[table_[place] - 1].index != line) place = (place + 9) & mask;
  return place;
}

size_t BlockLog::slotOf(size_t line) {
  if (lastSlot_ < lines_.size() && lines_[lastSlot_].index == line) return lastSlot_;
  const size_t place = freeOrOwnPlace(line);
  if (table_[place] != 0) return lastSlot_ = table_[place] - 1;
  lines_.push_back({line, 0, place});
  table_[place] = static_cast<uint32_t>(lines_.size());
  if (2 * lines_.size() > table_.size()) {
    table_.assign(4 * table_.size(), 0);
    uint32_t number = 0;
    for (Line& each : lines_) {
      each.place = freeOrOwnPlace(each.index);
      table_[each.place] = ++number;
    }
  }
  return lastSlot_ = lines_.size() - 1;
}

PITCHLAB_WIDE_LOOPS bool BlockLog::enter(const WarpPlace& place, size_t size, LaneMask lanes, bool isWrite,
                                         const CurrentAccess& current) {
  // The same access, with the offsets that its cells have in the log. A run that crosses a line goes lane by lane.
  const size_t lineBytes = CellBits::kLine << shift_;
  WarpPlace moved = place;
  place.forEachRun(lanes, [&](size_t lane) {
    if (place.offsets[lane] % lineBytes + place.bytesPerRun(size) <= lineBytes) return;
    moved.run = 1;
    moved.isRepeated = false;
  });
  moved.forEachRun(lanes, [&](size_t lane) {
    const size_t cells = ((moved.bytesPerRun(size) - 1) >> shift_) + 1;
    CellBits::forEachLine(place.offsets[lane] >> shift_, cells, isWrite, [&](size_t line, uint64_t bits) {
      const size_t slot = slotOf(line);
      lines_[slot].bits |= bits;
      for (size_t i = 0; i < moved.run; ++i) moved.offsets[lane + i] += (slot - line) * lineBytes;
    });
  });
  if (isWrite) return stamps_.write(moved, size, lanes, lanes, current) == 0;
  return stamps_.read(moved, size, lanes, current) == 0;
}

bool BlockLog::endBlock(CellBits& cells, bool hasCompany) {
  bool isApart = true;
  for (const Line& line : lines_) {
    isApart = cells.enter(line.index, line.bits, hasCompany) && isApart;
    table_[line.place] = 0;
  }
  lines_.clear();
  return isApart;
}

}  // namespace pitchlab
