#include "app/view/launch/thread_hover.hpp"

#include <set>

#include "app/view/launch/cell_access.hpp"
#include "core/analysis/account/launch_account.hpp"
#include "core/base/text.hpp"
#include "core/engine/kernel/incident_text.hpp"
#include "core/engine/memory/drawing_layout.hpp"

namespace pitchlab {
namespace {

constexpr size_t kMostNamed = 3;
constexpr size_t kMostLit = 2048;

// The distinct cells of some events, and the first few of their names.
struct NamedCells {
  std::vector<ByteAddress> inside;
  std::vector<std::string> names;
};

// An access outside its buffer is named as such, and has no cell to highlight.
NamedCells cellsOf(const Subject& subject, const std::vector<const MemoryEvent*>& events) {
  DrawingLayouts layouts(subject.plan(), subject.trace().launches);
  NamedCells cells;
  std::set<std::pair<BufferId, Bytes>> seen;
  for (const MemoryEvent* event : events) {
    const Buffer& buffer = subject.plan().buffers[event->buffer];
    const Bytes cell = event->offset - event->offset % layouts.of(event->buffer).pitch % buffer.type.size();
    if (!seen.emplace(event->buffer, cell).second) continue;
    const bool isInside = event->region().fitsIn(buffer.size);
    if (isInside) cells.inside.push_back({event->buffer, cell});
    if (seen.size() > kMostNamed) continue;
    cells.names.push_back(isInside ? kernelCellName(subject.plan(), event->buffer, layouts.of(event->buffer), cell)
                                   : tr("hover.outside", excerpt(buffer.name)));
  }
  if (seen.size() > kMostNamed) cells.names.push_back(tr("hover.more", std::ssize(seen) - int64_t{kMostNamed}));
  return cells;
}

// Adds the cells that the written value was worked out from.
void addSources(Hover& hover, const Subject& subject, const BlockDetail& detail, const MemoryEvent& write) {
  const NamedCells sources = cellsOf(subject, detail.sourcesOf(write));
  for (const ByteAddress& cell : sources.inside) {
    for (const Pane& pane : subject.panes) {
      if (pane.buffer == cell.buffer && hover.partners.size() < kMostLit)
        hover.partners.push_back({&pane, cell.offset});
    }
  }
  hover.lines.push_back(sources.names.empty() ? tr("hover.from_no_cell") : tr("hover.from", listed(sources.names)));
}

}  // namespace

std::optional<PickAccount> accountOfPick(const Subject& subject, const ThreadView& threads) {
  const BlockDetail* detail = threads.detailOf(threads.focus().block);
  if (!threads.picked || threads.inside.isStepping() || !subject.hasThreads() || detail == nullptr) return std::nullopt;
  std::vector<const MemoryEvent*> reads;
  std::vector<const MemoryEvent*> writes;
  for (const MemoryEvent& event : detail->events) {
    std::vector<const MemoryEvent*>& events = event.isWrite ? writes : reads;
    if (threads.isPicked(detail->block, event.thread)) events.push_back(&event);
  }
  const Launch& launch = *subject.launch();
  const std::string block = indexText(launch.grid, detail->block);
  const int thread = threads.focus().thread;
  PickAccount account{tr("pick.block", block)};
  if (threads.scope == PickScope::Warp) account.who = tr("pick.warp", warpOf(thread), block);
  if (threads.scope == PickScope::Thread) account.who = tr("pick.thread", indexText(launch.block, thread), block);
  if (!reads.empty()) account.read = tr("pick.read", listed(cellsOf(subject, reads).names));
  if (!writes.empty()) account.written = tr("pick.wrote", listed(cellsOf(subject, writes).names));
  if (reads.empty() && writes.empty()) account.remark = tr("pick.idle");
  if (detail->isCut) account.remark = tr("sectors.not_kept");
  return account;
}

void explainAccess(Hover& hover, const Subject& subject, const ThreadView& threads) {
  const BufferId buffer = hover.cell.pane->matrix().buffer;
  const auto access = lastAccessTo(subject, buffer, hover.cell.offset);
  if (!access) {
    hover.lines.push_back(tr("hover.no_thread"));
    return;
  }
  // The thread, its line of source, and for a write what it read to get there.
  const std::string thread = threadText(*subject.launch(), access->thread);
  hover.lines.push_back(
      tr(access->isWrite ? "hover.written_by" : "hover.read_by", thread, warpOf(access->thread.thread)));
  if (access->isWrite && subject.report()->buffers.at(buffer).hasAtomics) hover.lines.push_back(tr("hover.atomics"));
  const std::vector<std::string_view> lines = linesOf(subject.request.scene.source);
  if (access->line > 0 && std::cmp_less_equal(access->line, lines.size()))
    hover.lines.push_back(tr("source.line", lineText(subject.plan().recording.get(), access->line),
                             excerpt(trimmed(lines[static_cast<size_t>(access->line) - 1]))));
  const BlockDetail* detail = threads.detailOf(access->thread.block);
  if (!access->isWrite || detail == nullptr) return;
  if (const MemoryEvent* write = detail->eventOf(buffer, *access); write != nullptr && !detail->isCut) {
    addSources(hover, subject, *detail, *write);
  } else {
    hover.lines.push_back(tr("sectors.not_kept"));
  }
}

}  // namespace pitchlab
