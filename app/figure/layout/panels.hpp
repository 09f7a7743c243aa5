#pragma once

#include "app/figure/shown_step.hpp"

// The panels that figure.cpp stacks. One that takes its upper left corner and its width gives its bottom.
namespace pitchlab {

// The window's stage, as part of a figure (figure_stage.cpp).

// A narrow figure has the lanes and the variables below its code, and its traffic from the top down.
ShownStep forNarrowFigure(ShownStep shown, bool stacksPanes);
// Whether more of a narrow figure's panes have room for their numbers if they stand one above the other.
bool gainsByStacking(const ShownStep& shown, double width);

// The least height at which the cells are as large as the width allows, within reason.
double naturalHeightOf(const ShownStep& shown, double width);

// The lines of the hovered cell's tooltip, and where that cell is. The figure draws it where it covers nothing.
struct StageTooltip {
  std::vector<std::string> lines;
  double x = 0;
};
// Draws the stage with the hovered cell and the callouts' marks.
StageTooltip drawFigureStage(Picture& picture, const ShownStep& shown, const Box& box);

// How many texts of the picture are cut short, run into each other or leave the box.
int flawsOf(const Picture& picture, const Box& box);

// A callout is a numbered badge on its cell or argument, and its text under the same number. So no text covers a cell
// (callouts.cpp).

inline constexpr double kBadgeRadius = 9.5;
void drawBadge(Picture& picture, int number, Point centre);
// Throws InputError if the cell is out of sight.
Box boxOfCell(const Stage& stage, ByteAddress cell);
// Rings each callout's cell or argument, and puts its badge beside it. The stage must have been drawn into the picture.
void markCallouts(Picture& picture, const ShownStep& shown, const Stage& stage);
// The numbered list of their texts.
double drawCalloutTexts(Picture& picture, const ShownStep& shown, Point corner, double width);

// The step's call with its outcome, in the colours of its arguments, and for a launch the kernel's source above it.
double drawCodeBlock(Picture& picture, const ShownStep& shown, Point corner, double width);

// A key to those colours and marks that the shown steps have.
double drawLegend(Picture& picture, std::span<const ShownStep> shownSteps, Point corner, double width);

}  // namespace pitchlab
