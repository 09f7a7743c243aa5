#include "core/base/turns.hpp"
#include <gtest/gtest.h>

namespace pitchlab {
namespace {

TEST(MemoryTurns, CoverARunOnceAndKeepScalarsWhole) {
  for (const size_t size : {size_t{0}, size_t{5}, size_t{32} << 20U, (size_t{100} << 20U) + 3}) {
    size_t next = 0;
    MemoryTurns().inPieces(size, [&](size_t first, size_t count) {
      EXPECT_EQ(first, next);
      EXPECT_EQ(first % 8, 0);
      next = first + count;
    });
    EXPECT_EQ(next, size);
  }
}

}  // namespace
}  // namespace pitchlab
