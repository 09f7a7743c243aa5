#pragma once

#include "app/figure/figure_spec.hpp"
#include "app/ui/shell/workspace.hpp"

// Between how the window shows a step, and the description of that which figures, lessons and links have.
namespace pitchlab {

// The figure that shows what the window does.
FigureSpec figureOnShow(const Subject& subject, const View& view, const Box& canvas);

// The reverse, as far as it needs no run. The other two do the rest.
void showAsFigure(Workspace& workspace, size_t step, const FigureSpec& wanted);
// For the subject that then comes on show.
void showCrops(View& view, const Subject& subject, const Box& canvas, const FigureSpec& wanted);
// With what threadsInside has found for the figure.
void goToMoment(ThreadView& threads, const ThreadView& found);

}  // namespace pitchlab
