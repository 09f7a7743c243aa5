#pragma once

#include <algorithm>
#include <cstddef>

namespace pitchlab {

// Long work in the background calls this every millisecond or so, with no lock held. Where there is only one thread, as
// in a browser, the window gets its turn here. It may throw OutOfMemory. The platform defines it.
void letWindowDraw();

// For work on much memory, in one run or in many.
class MemoryTurns {
 public:
  // Calls visit(first, count) for each piece of a run of that many bytes, and lets the window draw between megabytes.
  template <class Visit>
  void inPieces(size_t size, const Visit& visit) {
    for (size_t first = 0; first < size; first += kPiece) {
      const size_t count = std::min(kPiece, size - first);
      visit(first, count);
      sinceTurn_ += count + kCostOfRun;
      if (sinceTurn_ < kPiece) continue;
      sinceTurn_ = 0;
      letWindowDraw();
    }
  }

 private:
  static constexpr size_t kPiece = size_t{32} << 20U;
  static constexpr size_t kCostOfRun = 256;
  size_t sinceTurn_ = 0;
};

// Thrown by work in the background that needs a file which a browser is still fetching. It is no failure, and so no
// std::exception: the work is started again a little later.
struct StillOnItsWay {};

}  // namespace pitchlab
