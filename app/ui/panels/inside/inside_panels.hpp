#pragma once

#include "app/view/stage.hpp"

// The controls for stepping through a block. The subject must be a launch that has run.
namespace pitchlab {

// The ways in: from the block's start, or at the write of the cell that was clicked.
void insideButtons(ThreadView& threads);

// While the user steps. The bar leaves the arrow keys alone where a lesson has them.
void stepBar(const Subject& subject, ThreadView& threads, bool takesKeys);
void threadPanel(const Subject& subject, View& view);

}  // namespace pitchlab
