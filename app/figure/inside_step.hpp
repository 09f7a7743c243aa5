#pragma once

#include "app/figure/shown_step.hpp"

// The part of a figure that looks inside a block. All here throws InputError.
namespace pitchlab {

// Gives the steps of a block of the shown launch.
using StepsOfBlock = std::function<std::shared_ptr<const BlockSteps>(int64_t block)>;

// Fills the launch's shared arrays, and goes to the figure's moment and to the value that it asks about.
void lookInside(ShownStep& shown, const FigureSpec& spec, const StepsOfBlock& stepsOf);

// From "tile[3][5]". Nothing unless the launch has a shared array of that name.
std::optional<EventPlace> sharedCellNamed(const Subject& subject, const InsideView& inside, std::string_view name);

// The frames of a GIF that plays the block up to the figure's moment: by line, or by barrier if that would be too many.
std::vector<FigureSpec> framesInside(const ShownStep& shown, const FigureSpec& spec);

}  // namespace pitchlab
