#include <random>

#include "core/edit/text/code_commands.hpp"
#include "tests/support/scenes.hpp"

namespace pitchlab {
namespace {

// A | stands for the cursor, and two for the ends of the selection.
TextBuffer bufferOf(std::string text) {
  const size_t anchor = text.find('|');
  text.erase(anchor, 1);
  const size_t cursor = text.find('|');
  if (cursor != std::string::npos) text.erase(cursor, 1);
  TextBuffer buffer(text);
  buffer.select(anchor, cursor == std::string::npos ? anchor : cursor);
  return buffer;
}

std::string after(void (*command)(TextBuffer&), const std::string& text) {
  TextBuffer buffer = bufferOf(text);
  command(buffer);
  std::string shown = std::string(buffer.text()).insert(buffer.to(), "|");
  return buffer.hasSelection() ? shown.insert(buffer.from(), "|") : shown;
}

TEST(CodeCommands, IndentAsTheTextDoes) {
  EXPECT_EQ(after(breakLine, "f() {\n    if (a) {|\n"), "f() {\n    if (a) {\n        |\n");
  EXPECT_EQ(after(breakLine, "f() {\n\tb;|"), "f() {\n\tb;\n\t|");
  EXPECT_EQ(after(indent, "f() {\n\ta|;\n\n\tb;\n|c;"), "f() {\n|\t\ta;\n\n\t\tb;|\nc;");
  EXPECT_EQ(after(outdent, "    a|b"), "  a|b");
  EXPECT_EQ(after([](TextBuffer& text) { typeText(text, "}"); }, "  if (a) { // }\n    b;\n    |"),
            "  if (a) { // }\n    b;\n  }|");
}

TEST(CodeCommands, CommentLinesOutAndIn) {
  EXPECT_EQ(after(toggleComment, "|  a;\n\n  // b|"), "|  // a;\n\n  // // b|");
  EXPECT_EQ(after(toggleComment, "  //a|;"), "  a|;");
}

TEST(CodeCommands, DeleteWholeCharactersAndWords) {
  EXPECT_EQ(after([](TextBuffer& text) { deleteTo(text, text.before(text.cursor())); }, "共享|"), "共|");
  EXPECT_EQ(after([](TextBuffer& text) { deleteTo(text, wordBefore(text, text.cursor())); }, "a[tile_x  |]"), "a[|]");
  EXPECT_EQ(after([](TextBuffer& text) { text.setText("// 其\nab"); }, "// 共\na|b"), "// 其\na|b");
}

TEST(CodeCommands, CaseCountsOnlyWithACapital) {
  EXPECT_THAT(occurrencesOf("tile", "tile TILE"), ElementsAre(0, 5));
  EXPECT_THAT(occurrencesOf("TILE", "tile TILE"), ElementsAre(5));
  EXPECT_EQ(after([](TextBuffer& text) { replaceAll(text, "a", "aa"); }, "a+a|"), "aa+aa|");
}

TEST(TextBuffer, TypingUndoesAsOneUntilTheCursorMoves) {
  TextBuffer buffer = bufferOf("|x|;");
  for (const char* letter : {"a", "b"}) typeText(buffer, letter);
  buffer.moveTo(0);
  typeText(buffer, "c");
  buffer.undo();
  EXPECT_EQ(buffer.text(), "ab;");
  buffer.undo();
  EXPECT_EQ(buffer.selected(), "x");
  EXPECT_FALSE(buffer.canUndo());
}

TEST(TextBuffer, AnyEditsUndoAndRedo) {
  const std::string start = "f() {\n\t共享;\n}";
  const std::vector<void (*)(TextBuffer&)> commands{
      breakLine,
      indent,
      outdent,
      toggleComment,
      [](TextBuffer& text) { typeText(text, "内"); },
      [](TextBuffer& text) { typeText(text, "}"); },
      [](TextBuffer& text) { deleteTo(text, text.before(text.cursor())); },
      [](TextBuffer& text) { deleteTo(text, text.after(text.cursor())); },
      [](TextBuffer& text) { text.moveTo(wordBefore(text, text.cursor()), true); },
      [](TextBuffer& text) { text.moveTo(wordAfter(text, text.cursor())); },
      [](TextBuffer& text) { replaceAll(text, "内", "共"); }};
  std::mt19937 random(1);  // NOLINT(cert-msc*,bugprone-random-generator-seed)
  for (int round = 0; round < 300; ++round) {
    TextBuffer buffer(start);
    for (int edit = 0; edit < 40; ++edit) commands[random() % commands.size()](buffer);
    const std::string end = buffer.text();
    while (buffer.canUndo()) buffer.undo();
    ASSERT_EQ(buffer.text(), start);
    while (buffer.canRedo()) buffer.redo();
    ASSERT_EQ(buffer.text(), end);
  }
}

}  // namespace
}  // namespace pitchlab
