#pragma once

#include "core/engine/kernel/access_log.hpp"
#include "core/engine/kernel/order/cell_bits.hpp"

namespace pitchlab {

// What the running block has done in one global object, for Logging::PerBlock. Each line of cells that the block comes
// to gets the next slot in a log that every block uses again, where it is checked as shared memory is. So the stamps
// take as much room as one block touches.
class BlockLog {
 public:
  BlockLog(Bytes size, Bytes granule);

  // Gives false if the access may race within the block.
  bool enter(const WarpPlace& place, size_t size, LaneMask lanes, bool isWrite, const CurrentAccess& current);
  // Hands the block's cells over, and gives false if another block has come to one and either wrote it.
  bool endBlock(CellBits& cells, bool hasCompany);

 private:
  struct Line {
    size_t index = 0;
    uint64_t bits = 0;
    // In `table_`.
    size_t place = 0;
  };

  size_t slotOf(size_t line);
  size_t freeOrOwnPlace(size_t line) const;

  AccessLog stamps_;
  unsigned shift_;
  // By slot.
  std::vector<Line> lines_;
  // A hash table of the lines, which has one more than each one's slot.
  std::vector<uint32_t> table_;
  size_t lastSlot_ = 0;
};

}  // namespace pitchlab
