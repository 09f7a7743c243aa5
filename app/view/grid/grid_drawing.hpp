#pragma once

#include "app/view/grid/grid.hpp"
#include "core/analysis/account/describe.hpp"

// What every grid has, whatever the step: its cells, their values, and the indices around them.
namespace pitchlab {

void drawCells(Picture& picture, const Grid& grid);

bool showsCellTexts(const Grid& grid);
// The width at which cells of that height have room for the pane's numbers. 0 if they would show none anyway.
double widthForCellTexts(const Subject& subject, const Pane& pane, double height, Radix radix);
// Values in the cells that have room for them, with their bytes in cells that have room for those too.
// `isPale` says that the cells have been painted over in light colours.
void drawCellTexts(Picture& picture, const Subject& subject, const Grid& grid, Radix radix, bool isPale = false);

// A cell that no buffer holds, with its colour and its number. `element` is null for one that nothing has written.
void drawOneCell(Picture& picture, const Box& box, const ElementType& type, const uint8_t* element,
                 const ValueRange& range, Radix radix);
// Parts the slices of a volume whose rows are drawn one below the other.
void drawSliceLines(Picture& picture, const Grid& grid);

// Says how much padding each row has, and draws a zigzag where it is folded.
void drawPaddingLabel(Picture& picture, const Grid& grid);

void drawColumnIndices(Picture& picture, const Grid& grid);
void drawRowIndices(Picture& picture, const Grid& grid);

// "09", or "??" for a byte that nothing defined.
std::string byteText(const Contents& contents, Bytes offset, Radix radix);

}  // namespace pitchlab
