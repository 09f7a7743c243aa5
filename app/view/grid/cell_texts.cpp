#include "app/view/drawing/cell_colour.hpp"
#include "app/view/grid/grid_drawing.hpp"

namespace pitchlab {
namespace {

constexpr double kSmallestText = 9;
constexpr double kSmallestCell = 15;
constexpr double kLowestCell = 11;
// Filtered values have more digits, so an image of more than a few samples needs larger cells for them.
constexpr double kSmallestSampleCell = 27;
constexpr int64_t kFewSamples = 128;
// A cell shows its bytes once each can have this width.
constexpr double kByteWidth = 22;

using Lines = std::vector<std::string>;

// Draws the lines in the middle of the box, as large as is comfortable. Gives false if they cannot be read.
bool drawIfLegible(Picture& picture, const Lines& lines, const Box& box, Colour colour) {
  TextStyle style{Font::Mono, 16, colour, Align::Centre};
  const double widest = picture.widthOf(std::ranges::max(lines, {}, &std::string::size), style);
  const double comfortable = std::clamp(box.shorterSide() * 0.46, 12.0, 26.0);
  const auto count = static_cast<double>(lines.size());
  style.size = std::floor(std::min({comfortable, 16 * (box.width() - 4) / widest, (box.height() - 2) / count}));
  // A picture with a least size of its own takes any line that has room in that size.
  const double least = picture.leastTextSize();
  if (widest * least <= 16 * (box.width() - 2) && least * count <= box.height())
    style.size = std::max(style.size, least);
  if (style.size < std::max(kSmallestText, least)) return false;
  double y = box.centre().y - style.size * (count - 1) / 2;
  for (const std::string& line : lines) {
    picture.text({box.centre().x + 0.5, y + 0.5}, line, style);
    y += style.size;
  }
  return true;
}

// Eight or sixteen digits go on lines of four, if the cell is too narrow for them.
Lines hexLines(const ElementType& type, const uint8_t* element, double width) {
  Lines exact = channelTexts(type, element, Radix::Hex);
  if (type.channels > 1 || width >= 8.0 * static_cast<double>(exact[0].size())) return exact;
  Lines lines;
  for (size_t at = 0; at < exact[0].size(); at += 4) lines.push_back(exact[0].substr(at, 4));
  return lines;
}

// A line for each channel. A float gives up digits before it gives up size; the tooltip has them all.
Lines decimalLines(const ElementType& type, const uint8_t* element, double width) {
  const Lines exact = channelTexts(type, element, Radix::Decimal);
  const auto room = static_cast<size_t>(width / 8);
  const auto fits = [&](const Lines& lines) { return std::ranges::max(lines, {}, &std::string::size).size() <= room; };
  Lines lines = exact;
  for (int digits = 6; digits >= 2 && isFloating(type.scalar) && !fits(lines); --digits) {
    const Lines shorter = channelTexts(type, element, Radix::Decimal, digits);
    for (size_t i = 0; i < lines.size(); ++i) {
      if (shorter[i].size() < lines[i].size()) lines[i] = shorter[i];
    }
  }
  // A fraction that was rounded away must not pass for a whole number.
  for (size_t i = 0; i < lines.size(); ++i) {
    if (lines[i] != exact[i] && lines[i].find_first_of(".e") == std::string::npos) lines[i].insert(0, "≈");
  }
  return lines;
}

void drawValue(Picture& picture, const ElementType& type, const uint8_t* element, const Box& box, Colour colour,
               Radix radix) {
  const Lines lines =
      radix == Radix::Hex ? hexLines(type, element, box.width()) : decimalLines(type, element, box.width());
  if (drawIfLegible(picture, lines, box, colour)) return;
  // Dots stand for a number that is too long. A cell too low for all its channels shows its colour alone.
  if (box.height() - 2 >= kSmallestText * type.channels) drawIfLegible(picture, {"…"}, box, colour);
}

// A cell's bytes side by side, each where it lies in memory.
void drawByteRow(Picture& picture, const Contents& contents, const Region& cell, const Box& box, double byteWidth,
                 Colour colour, Radix radix) {
  for (int64_t i = 0; i < cell.width.count; ++i) {
    const double left = box.left + static_cast<double>(i) * byteWidth;
    const Bytes offset = cell.offset + Bytes(i);
    if (i > 0) picture.line({left, box.top + 3}, {left, box.bottom - 3}, colour.faded(0.35), 1);
    drawIfLegible(picture, {byteText(contents, offset, radix)}, {left, box.top, left + byteWidth, box.bottom},
                  contents.isWritten(offset) ? colour : theme().muted);
  }
}

// The bytes of a partly written cell: in a row, or if the cell is too narrow for that, in hex on several lines.
void drawLooseBytes(Picture& picture, const Contents& contents, const Region& cell, const Box& box, double byteWidth,
                    Radix radix) {
  if (byteWidth >= kByteWidth) return drawByteRow(picture, contents, cell, box, byteWidth, theme().ink, radix);
  const auto bytesPerLine = static_cast<int64_t>(std::ceil(std::sqrt(cell.width.asReal())));
  // The spaces go if the cell is too narrow for them.
  for (const char* gap : {" ", ""}) {
    Lines lines;
    for (int64_t i = 0; i < cell.width.count; ++i) {
      if (i % bytesPerLine == 0) lines.emplace_back();
      lines.back() += (i % bytesPerLine == 0 ? "" : gap) + byteText(contents, cell.offset + Bytes(i), Radix::Hex);
    }
    if (drawIfLegible(picture, lines, box, theme().ink)) return;
  }
}

}  // namespace

std::string byteText(const Contents& contents, Bytes offset, Radix radix) {
  return contents.isWritten(offset) ? scalarText(Scalar::UnsignedChar, contents.at(offset), radix) : "??";
}

bool showsCellTexts(const Grid& grid) {
  const bool isImage = grid.pane->sampled && grid.pane->size / grid.pane->type.size() > kFewSamples;
  if (isImage) return std::min(grid.cellSize.x, grid.cellSize.y) >= kSmallestSampleCell;
  // A low cell must have been made wide for its number.
  return grid.cellSize.y >= kSmallestCell ? grid.cellSize.x >= kSmallestCell
                                          : grid.cellSize.y >= kLowestCell && grid.cellSize.x >= grid.cellSize.y * 1.4;
}

double widthForCellTexts(const Subject& subject, const Pane& pane, double height, Radix radix) {
  constexpr int64_t kMostCells = 4096;
  constexpr double kMostLetters = 8;
  const Matrix matrix = pane.matrix();
  if (height < std::max(kLowestCell, kSmallestText * pane.type.channels + 2) ||
      matrix.columns * matrix.rows > kMostCells)
    return 0;
  // Those before the point, and at least one for a sign or a fraction.
  double letters = radix == Radix::Hex ? 2 * sizeOf(pane.type.scalar).asReal() : 1;
  const Contents& contents = subject.contents(matrix.buffer);
  for (int64_t n = 0; n < matrix.columns * matrix.rows && radix == Radix::Decimal; ++n) {
    const Region cell{matrix.offsetOf({n % matrix.columns, n / matrix.columns}), pane.type.size()};
    if (!cell.fitsIn(contents.size()) || !contents.isWritten(cell.offset, cell.width)) continue;
    const double value = loadScalar(pane.type.scalar, contents.at(cell.offset));
    const double digits = std::isfinite(value) ? std::floor(std::log10(std::max(std::abs(value), 1.0))) + 1 : 3;
    const double whole = value == std::trunc(value) ? digits : std::max(digits + 1, 4.0);
    letters = std::max(letters, whole + (value < 0 ? 1 : 0));
  }
  const double size = std::clamp(height - 2, kSmallestText, 12.0);
  const double needed = std::ceil(roughWidthOf("0", size) * std::min(letters, kMostLetters)) + 6;
  return height < kSmallestCell ? std::max(needed, std::ceil(height * 1.4)) : needed;
}

void drawOneCell(Picture& picture, const Box& box, const ElementType& type, const uint8_t* element,
                 const ValueRange& range, Radix radix) {
  const Colour colour = element != nullptr ? cellColour(type, element, range) : theme().emptyCell;
  picture.fill(box, colour);
  if (element == nullptr && box.shorterSide() >= 6) picture.fill(Box::around(box.centre(), 1), theme().faint);
  if (element != nullptr && box.height() + 1 >= kLowestCell && box.width() + 1 >= kSmallestCell)
    drawValue(picture, type, element, box.grown(0.5), readableOn(colour), radix);
}

void drawCellTexts(Picture& picture, const Subject& subject, const Grid& grid, Radix radix, bool isPale) {
  const Pane& pane = *grid.pane;
  if (!pane.buffer || !showsCellTexts(grid)) return;
  const Contents& contents = subject.contents(*pane.buffer);
  const Bytes size = pane.type.size();
  const double byteWidth = grid.cellSize.x / size.asReal();
  const bool showsBytes = byteWidth >= kByteWidth && grid.cellSize.y >= 80 && size > Bytes(1);
  const auto [firstRow, endRow] = grid.visibleRows();
  const auto [firstCell, endCell] = grid.visibleOpenCells();
  picture.clip(grid.visible());
  for (int64_t row = firstRow; row < endRow; ++row) {
    for (int64_t column = firstCell; column < endCell; ++column) {
      const Bytes offset = pane.matrix().offsetOf({column, row});
      const Region cell{offset, std::min({size, pane.rowEnd - size * column, pane.size - offset})};
      if (cell.isEmpty() || contents.countWritten(offset, cell.width).isZero()) continue;
      Box box = grid.boxOf(size * column, cell.width, row);
      // A cell that is cut short or partly written has no value, only bytes.
      if (cell.width < size || !contents.isWritten(offset, size)) {
        drawLooseBytes(picture, contents, cell, box, byteWidth, radix);
        continue;
      }
      const Colour colour = isPale ? theme().ink : readableOn(cellColour(pane.type, contents.at(offset), pane.range));
      if (showsBytes) {
        const Box bytes{box.left, box.bottom - 28, box.right, box.bottom};
        picture.fill(bytes, colour.faded(0.1));
        drawByteRow(picture, contents, cell, bytes, byteWidth, colour, radix);
        box.bottom = bytes.top;
      }
      drawValue(picture, pane.type, contents.at(offset), box, colour, radix);
    }
  }
  picture.clip({});
}

}  // namespace pitchlab
