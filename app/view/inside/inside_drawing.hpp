#pragma once

#include "app/view/hover.hpp"

// One moment of a block, drawn in its shared arrays and over the buffers.
namespace pitchlab {

void drawSharedArrays(Picture& picture, const Subject& subject, const View& view, const Stage& stage);

// While the user steps, these go over a buffer's cells. The first draws those that the block has yet to write, as they
// were. The second frames what the moment's line has touched, and the trail of a value.
void drawCellsOfMoment(Picture& picture, const Subject& subject, const View& view, const Grid& grid);
void drawAccessesOfMoment(Picture& picture, const View& view, const Grid& grid, EventPlace object);

// The first event of each request that the warp in focus has made in the moment.
std::vector<const MemoryEvent*> requestsOfMoment(const ThreadView& threads);
// In the strip: the request that the warp in focus has just made, against the sectors or the banks.
void drawRequestOfMoment(Picture& picture, const Subject& subject, const View& view, const Stage& stage);

// For a shared cell under the pointer: its value, its writer, and the cells of buffers that it came from.
std::optional<Hover> sharedHoverAt(const Subject& subject, const View& view, const Stage& stage, Point pointer);
// For a cell of a buffer: its value at the moment, and the shared cells that hold a copy of it.
void explainMoment(Hover& hover, const Subject& subject, const View& view, const Stage& stage);

// The cells of buffers that shared memory holds plain copies of, each with where that is.
std::multimap<EventPlace, EventPlace> copiesInSharedMemory(const BlockSteps& block, size_t moment);

}  // namespace pitchlab
