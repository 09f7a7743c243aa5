#pragma once

#include <atomic>
#include <bit>

#include "core/base/zeroed_array.hpp"

namespace pitchlab {

// Whether each cell of an object has been read, and whether written, by any worker. A line of 32 cells has its reads in
// the low half of a word and its writes in the high half, so one atomic operation enters an access and finds a clash.
class CellBits {
 public:
  static constexpr size_t kLine = 32;

  CellBits() = default;
  explicit CellBits(size_t cells) : words_(cells / kLine + 1) {}

  // Calls `visit` with each line that the cells are in, and their bits in it.
  template <class Visit>
  static void forEachLine(size_t first, size_t count, bool isWrite, const Visit& visit) {
    size_t line = first / kLine;
    if (first % kLine + count <= kLine) [[likely]]
      return visit(line, ((uint64_t{1} << count) - 1) << (first % kLine + (isWrite ? kLine : 0)));
    for (size_t start = first % kLine; count > 0; start = 0, ++line) {
      const size_t part = std::min(count, kLine - start);
      visit(line, ((uint64_t{1} << part) - 1) << (start + (isWrite ? kLine : 0)));
      count -= part;
    }
  }

  // Gives false if a cell is now written twice, or both read and written.
  bool enter(size_t line, uint64_t bits, bool hasCompany) {
    const std::atomic_ref word(words_.data()[line]);
    uint64_t old = word.load(std::memory_order_relaxed);
    if ((old & bits) != bits) {
      if (hasCompany) {
        old = word.fetch_or(bits, std::memory_order_relaxed);
      } else {
        word.store(old | bits, std::memory_order_relaxed);
      }
    }
    const uint64_t writes = bits >> kLine;
    return static_cast<uint32_t>((writes & old) | ((writes | bits) & old >> kLine)) == 0;
  }

  // The runs of cells that were read or written, in rising order, among the lines of `first` to `end`.
  template <class Found>
  void forEachRun(bool ofWrites, size_t first, size_t end, const Found& found) const {
    size_t start = 0;
    uint32_t isInRun = 0;
    size_t line = first / kLine;
    for (; line * kLine < end; ++line) {
      const auto bits = static_cast<uint32_t>(words_.data()[line] >> (ofWrites ? kLine : 0));
      for (uint32_t edges = bits ^ (bits << 1U | isInRun); edges != 0; edges &= edges - 1) {
        const size_t cell = line * kLine + static_cast<size_t>(std::countr_zero(edges));
        if (isInRun != 0) found(start, cell);
        start = cell;
        isInRun ^= 1U;
      }
    }
    if (isInRun != 0) found(start, line * kLine);
  }

 private:
  ZeroedArray<uint64_t> words_;
};

}  // namespace pitchlab
