#pragma once

#include "app/view/grid/grid.hpp"
#include "app/view/hover.hpp"

// The cells that a comparison has found wrong.
namespace pitchlab {

bool hasWrongCells(const Subject& subject, const Pane& pane);
// Goes between the cells and their numbers.
void drawWrongCells(Picture& picture, const Subject& subject, const Grid& grid);
Colour wrongCellColour();
// Adds what a wrong cell should hold.
void explainWrongCell(Hover& hover, const Subject& subject);

}  // namespace pitchlab
