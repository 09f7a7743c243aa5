#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "app/view/drawing/geometry.hpp"
#include "app/view/drawing/theme.hpp"
#include "core/analysis/subject/value_range.hpp"
#include "core/edit/painting.hpp"
#include "core/engine/plan.hpp"

namespace pitchlab {

enum class Font : uint8_t { Sans, SansBold, Mono, MonoBold };
enum class Align : uint8_t { Left, Centre, Right };

struct TextStyle {
  Font font = Font::Sans;
  // The height of a line.
  double size = 15;
  Colour colour;
  Align align = Align::Left;
  // Reads from bottom to top.
  bool isVertical = false;

  // The share of a text's width that lies before its anchor.
  double shareBefore() const {
    if (align == Align::Centre) return 0.5;
    return align == Align::Right ? 1 : 0;
  }
  bool isBold() const { return font == Font::SansBold || font == Font::MonoBold; }
};

struct BoxShape {
  Box box;
  Colour colour;
  // 0 fills the box.
  double thickness = 0;
  double rounding = 0;
};
struct PathShape {
  std::vector<Point> points;
  Colour colour;
  // 0 fills the path, which must then be convex.
  double thickness = 0;
};
// `at` lies halfway up the line.
struct TextShape {
  Point at;
  std::string text;
  TextStyle style;
};
// Part of a buffer, drawn from its bytes by a shader, so that one shape does for millions of cells. Only what lies in
// `box` is drawn. The cell at `corner` starts at byte `firstByte` of the buffer, which is byte `firstColumn` of its
// row.
struct CellsShape {
  BufferId buffer = 0;
  Box box;
  Point corner;
  Point cellSize;
  Bytes firstByte;
  Bytes firstColumn;
  Bytes pitch;
  // Where a row's padding starts, and where its cells end.
  Bytes rowBytes;
  Bytes rowEnd;
  ValueRange range;
  // The cells at this scale, in sight or not, and how many of them lie before `corner`.
  Cell block;
  Cell skipped;
};
// Limits the shapes that follow. Without a box it lifts the limit.
struct ClipShape {
  std::optional<Box> box;
};
using Shape = std::variant<BoxShape, PathShape, TextShape, CellsShape, ClipShape>;

// Where the picture shows one of the call's arguments, so that pointing at it can highlight the same in the code.
struct Mark {
  Slot argument;
  Box box;
};

// Where a text's letters lie.
struct TextBox {
  std::string text;
  Box box;
};

// Shapes and text from back to front. Everything in app/view draws into one of these, and the window, the PNG writer
// and the SVG writer each turn it into their own output. It has no fonts, so it is told how to measure text.
class Picture {
 public:
  using TextWidth = std::function<double(std::string_view, const TextStyle&)>;
  // A text that is asked for in less than `leastTextSize` is measured and drawn in that size.
  explicit Picture(TextWidth textWidth, double leastTextSize = 0)
      : textWidth_(std::move(textWidth)), leastTextSize_(leastTextSize) {}

  const std::vector<Shape>& shapes() const { return shapes_; }
  const std::vector<Mark>& marks() const { return marks_; }
  double widthOf(std::string_view text, const TextStyle& style) const { return textWidth_(text, legible(style)); }
  double leastTextSize() const { return leastTextSize_; }
  // Of all texts, as far as their clips let them be seen.
  std::vector<TextBox> textBoxes() const;
  // How many fittedText has had to cut short.
  int cutTexts() const { return cutTexts_; }

  // Goes behind the shapes from that index on: for a background whose size is known only after its text.
  void insert(size_t index, Shape shape) {
    shapes_.insert(shapes_.begin() + static_cast<ptrdiff_t>(index), std::move(shape));
  }
  void add(Shape shape) { shapes_.push_back(std::move(shape)); }
  void fill(const Box& box, Colour colour, double rounding = 0) { add(BoxShape{box, colour, 0, rounding}); }
  void outline(const Box& box, Colour colour, double thickness, double rounding = 0) {
    add(BoxShape{box, colour, thickness, rounding});
  }
  // A translucent fill with a solid outline.
  void tint(const Box& box, Colour colour, double opacity, double thickness, double rounding = 0) {
    fill(box, colour.faded(opacity), rounding);
    outline(box, colour, thickness, rounding);
  }
  void line(Point from, Point to, Colour colour, double thickness) { add(PathShape{{from, to}, colour, thickness}); }
  void text(Point at, std::string text, const TextStyle& style) { add(TextShape{at, std::move(text), legible(style)}); }
  // Makes the text a little smaller if it is too wide, and then cuts it short. Gives the width drawn.
  double fittedText(Point at, std::string text, TextStyle style, double room);
  void mark(Slot argument, const Box& box) { marks_.push_back({argument, box}); }
  void clip(std::optional<Box> box) { add(ClipShape{box}); }

 private:
  TextStyle legible(TextStyle style) const {
    style.size = std::max(style.size, leastTextSize_);
    return style;
  }

  TextWidth textWidth_;
  double leastTextSize_;
  std::vector<Shape> shapes_;
  std::vector<Mark> marks_;
  int cutTexts_ = 0;
};

// For a layout, which has no fonts to ask: about the width in the monospaced one.
double roughWidthOf(std::string_view text, double size);

inline Point toPoint(Cell cell) { return {static_cast<double>(cell.column), static_cast<double>(cell.row)}; }

inline TextStyle headingStyle() { return {Font::SansBold, 13, theme().muted}; }

}  // namespace pitchlab
