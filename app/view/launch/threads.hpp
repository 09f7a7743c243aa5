#pragma once

#include <memory>

#include "app/view/inside/inside_view.hpp"
#include "core/analysis/findings/findings.hpp"
#include "core/engine/kernel/block_detail.hpp"

namespace pitchlab {

enum class Colouring : uint8_t { Value, Block, Warp };
enum class PickScope : uint8_t { Thread, Warp, Block };

// How the user looks at a launch's threads. A launch's report keeps too little to follow single threads, so a block
// that is looked at is run again, and its details are kept here.
struct ThreadView {
  Colouring colouring = Colouring::Value;
  PickScope scope = PickScope::Thread;
  // The thread, or one of the warp or the block.
  std::optional<ThreadId> picked;
  // Stands in for a pick while there is none: the thread of the step's first finding, or else the very first.
  ThreadId standIn;
  // Which of the picked warp's requests shows its sectors. Without one, its first write.
  std::optional<size_t> request;
  // The blocks that have been run again for the subject on show, the latest last.
  std::vector<std::shared_ptr<const BlockDetail>> details;
  InsideView inside = {};

  // Null until the block has been run again.
  const BlockDetail* detailOf(int64_t block) const;
  ThreadId focus() const { return picked.value_or(standIn); }
  bool isPicked(int64_t block, int thread) const;
  // The first event of each request that the focus's warp made, and the one among them that is on show.
  std::vector<const MemoryEvent*> requestsOfWarp() const;
  size_t shownRequest(const std::vector<const MemoryEvent*>& requests) const;
};

ThreadId standInFor(std::span<const Finding> findings);
// `thread`, if there is a launch and it has that thread.
std::optional<ThreadId> threadIn(const Launch* launch, std::optional<ThreadId> thread);

}  // namespace pitchlab
