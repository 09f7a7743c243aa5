#include "core/base/text_file.hpp"

#include <random>

#include "core/base/encoding.hpp"
#include "core/base/matching.hpp"
#include "tests/support/scenes.hpp"

namespace pitchlab {
namespace {

using namespace std::string_literals;

std::string savedWith(const TextFile& file, std::string_view from, std::string_view to) {
  return must(file.with(replaced(file.text, {{from, to}}))).bytes;
}

TEST(TextFile, KeepsItsMarkAndTheEndOfEachLine) {
  const TextFile file = TextFile::of("\xEF\xBB\xBFone\r\ntwo\nthree\r\nfour");
  EXPECT_EQ(file.text, "one\ntwo\nthree\nfour");
  EXPECT_EQ(must(file.with(file.text)).bytes, file.bytes);
  EXPECT_EQ(savedWith(file, "two", "2"), "\xEF\xBB\xBFone\r\n2\nthree\r\nfour");
  EXPECT_EQ(savedWith(file, "four", "four\n五\n"), "\xEF\xBB\xBFone\r\ntwo\nthree\r\nfour\r\n五\r\n");
  EXPECT_EQ(savedWith(TextFile::of("a\rb\r"), "b", "b\nc"), "a\rb\rc\r");
}

TEST(TextFile, KeepsItsEncoding) {
  // The byte FF is no character, and lasts because its line is not edited.
  const std::string gbk = "// \xD6\xD0\xFF\nint a;\n";
  const TextFile file{gbk, "GB18030", inUtf8(gbk, "GB18030")};
  EXPECT_EQ(savedWith(file, "a;", "a; // 文"), "// \xD6\xD0\xFF\nint a; // \xCE\xC4\n");
  EXPECT_EQ(savedWith(TextFile::of("\xFF\xFEx\0\r\0\n\0"s), "x", "中\ny"), "\xFF\xFE\x2D\x4E\r\0\n\0y\0\r\0\n\0"s);
  EXPECT_EQ(savedWith(TextFile::of("\xFE\xFF\0x"s), "x", "y"), "\xFE\xFF\0y"s);
}

TEST(TextFile, RefusesACharacterThatItsEncodingLacks) {
  const TextFile file{"caf\xE9\r\n", "WINDOWS-1252", "café\n"};
  EXPECT_FALSE(file.with("café\n中\n"));
  EXPECT_EQ(must(file.inUnicode().with("café\n中\n")).bytes, "café\r\n中\r\n");
}

TEST(Matching, AChangedItemFollowsTheOneInItsPlace) {
  EXPECT_THAT(matchItems(linesIn("a\nb\nc\nd"), linesIn("new\na\nB\nc")), ElementsAre(1, kNoMatch, 3, kNoMatch));
  EXPECT_THAT(followItems(linesIn("a\nb\nc\nd"), linesIn("new\na\nB\nc")), ElementsAre(1, 2, 3, kNoMatch));
}

TEST(Matching, FindsALongestCommonSubsequence) {
  std::mt19937 random(1);  // NOLINT(cert-msc*,bugprone-random-generator-seed)
  const auto someItems = [&] {
    std::vector<std::string_view> items(random() % 12);
    for (std::string_view& item : items) item = std::string_view("abc").substr(random() % 3, 1);
    return items;
  };
  for (int round = 0; round < 2000; ++round) {
    const auto before = someItems();
    const auto after = someItems();
    std::vector longest(before.size() + 1, std::vector(after.size() + 1, size_t{0}));
    for (size_t i = 0; i < before.size(); ++i) {
      for (size_t j = 0; j < after.size(); ++j)
        longest[i + 1][j + 1] =
            before[i] == after[j] ? longest[i][j] + 1 : std::max(longest[i][j + 1], longest[i + 1][j]);
    }
    std::vector<int> matches = matchItems(before, after);
    for (size_t i = 0; i < before.size(); ++i)
      ASSERT_TRUE(matches[i] == kNoMatch || after.at(static_cast<size_t>(matches[i])) == before[i]);
    std::erase(matches, kNoMatch);
    ASSERT_EQ(matches.size(), longest.back().back());
    ASSERT_EQ(std::ranges::adjacent_find(matches, std::greater_equal()), matches.end());
  }
}

}  // namespace
}  // namespace pitchlab
