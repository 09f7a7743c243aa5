#pragma once

#include <set>

#include "app/view/stage.hpp"

// A launch's threads, drawn over its buffers.
namespace pitchlab {

// Goes between the cells and their numbers. Gives whether the cells are now pale, whatever their value.
bool drawThreadColours(Picture& picture, const Subject& subject, const ThreadView& view, const Grid& grid);

// The blocks' borders and indices, and the threads beyond the data (block_borders.cpp).
void drawBlocks(Picture& picture, const Subject& subject, const Grid& grid);

// The first few cells past the buffer's end that a finding is about, as far as there is room for them.
void drawOverruns(Picture& picture, const Subject& subject, const Grid& grid);

// One frame around each cluster of neighbouring cells, which are given by their first bytes. Cells too small for a
// frame are filled.
enum class FrameStyle : uint8_t { Tinted, Solid, Outline };
void frameCells(Picture& picture, const Grid& grid, const std::set<Bytes>& cells, Colour colour, double inset,
                FrameStyle style = FrameStyle::Tinted);

// Frames all that the picked thread, warp or block read and wrote.
void drawPickedCells(Picture& picture, const ThreadView& view, const Grid& grid);

}  // namespace pitchlab
