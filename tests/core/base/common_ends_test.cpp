#include "core/base/common_ends.hpp"
#include <gtest/gtest.h>
#include <string_view>

namespace pitchlab {
namespace {

std::pair<size_t, size_t> endsOf(std::string_view a, std::string_view b) {
  const CommonEnds ends = commonEndsOf(a, b);
  return {ends.start, ends.end};
}

TEST(CommonEnds, NeverOverlap) {
  using Ends = std::pair<size_t, size_t>;
  EXPECT_EQ(endsOf("abXcde", "abYYcde"), Ends(2, 3));
  EXPECT_EQ(endsOf("aa", "aaa"), Ends(2, 0));
  EXPECT_EQ(endsOf("abc", "abc"), Ends(3, 0));
  EXPECT_EQ(endsOf("", "a"), Ends(0, 0));
}

}  // namespace

}  // namespace pitchlab
