#pragma once

#include <optional>
#include <span>
#include <vector>

#include "app/ui/widgets/code/code_rows.hpp"
#include "app/ui/widgets/code/find_bar.hpp"
#include "app/ui/widgets/code/line_mark.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "app/view/drawing/highlighting.hpp"

namespace pitchlab {

// One line of highlighted code, in the current monospaced font. `inks` has one for each of its bytes.
void drawHighlighted(ImDrawList& list, ImVec2 at, std::string_view line, const Ink* inks);

// An editor for CUDA C++, with line numbers, highlighting, marks and search. The text and its history are the caller's.
// It draws and highlights only as far as is in sight. code_input.cpp has its keys and its mouse.
class CodeEditor {
 public:
  // The margin of line 5 is known to tests as `marginId` + "5".
  explicit CodeEditor(std::string marginId) : marginId_(std::move(marginId)) {}

  // Fills `size`. The control's label stands in for an empty text.
  std::optional<LineClick> draw(const Control& control, TextBuffer& buffer, ImVec2 size,
                                std::span<const LineMark> marks);

  bool hasFocus() const { return hasFocus_ && ImGui::IsAnyItemActive(); }
  void focus() { wantsFocus_ = true; }
  void find() { wantsSearch_ = true; }
  // Scrolls to the line if it is out of sight.
  void reveal(int line) { revealed_ = line; }

  bool isReadOnly = false;

 private:
  // Where things are on the screen in this frame.
  struct Frame {
    Box sight;
    // Of the first row.
    double top = 0;
    double rowHeight = 1;
    double letter = 1;
    double heatRight = 0;
    double textLeft = 0;
    int columns = 1;

    double yOf(size_t row) const { return top + static_cast<double>(row) * rowHeight; }
    double xOf(int column) const { return textLeft + column * letter; }
  };

  void measure(const TextBuffer& buffer, std::span<const LineMark> marks);
  void layOut(TextBuffer& buffer, std::span<const LineMark> marks);
  void followMarks(std::span<const LineMark> marks);
  void scroll(const TextBuffer& buffer, bool followsCursor);
  void highlightUpTo(const std::string& text, size_t end);
  void drawMargin(size_t index, std::span<const LineMark* const> marks) const;
  void drawRow(const TextBuffer& buffer, size_t index) const;
  void drawRows(const TextBuffer& buffer, std::span<const LineMark> marks);
  void drawCursor(const TextBuffer& buffer) const;
  void showTip(std::span<const LineMark> marks) const;

  void followFocus(ImGuiID id, bool isHovered);
  size_t rowUnderPointer() const;
  LineClick partUnderPointer() const;
  std::optional<LineClick> followMouse(TextBuffer& buffer, bool isHovered);
  void moveByRows(TextBuffer& buffer, int rows, bool extends);
  void followMovingKeys(TextBuffer& buffer);
  void followSearchKeys(TextBuffer& buffer, bool isInUse);
  void followKeys(TextBuffer& buffer);
  void drawMenu(TextBuffer& buffer, bool isHovered);

  std::string marginId_;
  FindBar findBar_;
  Frame frame_;
  CodeRows rows_;
  // What the rows were made for.
  const TextBuffer* laidOut_ = nullptr;
  int columns_ = 0;
  std::map<int, std::string> notes_;
  // For the start of the text, as far as it has been needed.
  std::vector<Ink> inks_;

  bool hasFocus_ = false;
  bool wantsFocus_ = false;
  bool wantsSearch_ = false;
  bool isSelecting_ = false;
  // Where the cursor came from to a shorter row, and the place that this still holds for.
  std::optional<std::pair<int, size_t>> keptColumn_;
  double movedAt_ = 0;
  int revealed_ = 0;
  int currentLine_ = 0;
  int pointedLine_ = 0;
};

}  // namespace pitchlab
