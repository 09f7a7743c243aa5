#include "app/view/inside/inside_drawing.hpp"
#include "app/view/launch/sectors.hpp"
#include "core/base/text.hpp"
#include "core/engine/kernel/steps/block_steps.hpp"
#include "core/engine/module/module.hpp"

namespace pitchlab {

std::vector<const MemoryEvent*> requestsOfMoment(const ThreadView& threads) {
  std::vector<const MemoryEvent*> requests;
  const InsideView& inside = threads.inside;
  const auto step =
      inside.hasMoment() ? inside.block->stepAt(inside.shownMoment(), warpOf(threads.focus().thread)) : std::nullopt;
  for (const MemoryEvent& event : step ? inside.block->eventsOf(*step) : std::span<const MemoryEvent>()) {
    if (requests.empty() || requests.back()->request != event.request) requests.push_back(&event);
  }
  return requests;
}

void drawRequestOfMoment(Picture& picture, const Subject& subject, const View& view, const Stage& stage) {
  const std::vector<const MemoryEvent*> requests = requestsOfMoment(view.threads);
  if (requests.empty())
    return sayInStrip(picture, stage, view.threads.inside.hasMoment() ? tr("inside.no_request") : "");
  const BlockSteps& block = *view.threads.inside.block;
  const MemoryEvent& event = *requests[view.threads.shownRequest(requests)];
  size_t object = event.buffer;
  if (event.isShared && event.buffer > 0) {
    // The launch's own code may lack an array that the debug build has, and then counts the others differently.
    const std::vector<SharedArray> arrays = sharedArraysOf(*subject.plan().module->program, *subject.launch());
    const auto same = std::ranges::find(arrays.begin() + 1, arrays.end(), block.arrays[event.buffer].variable,
                                        &SharedArray::variable);
    if (same == arrays.end())
      return sayInStrip(picture, stage, tr("inside.optimized_away", excerpt(block.arrays[event.buffer].name)));
    object = static_cast<size_t>(same - arrays.begin());
  }
  WarpRequest request = warpRequestOf(block.detail, event, object);
  request.line = block.stepOf(event).line;
  drawInStrip(picture, subject, view, stage, event, request);
}

}  // namespace pitchlab
