#include <algorithm>

#include "core/analysis/subject/subject_building.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/module.hpp"

namespace pitchlab {
namespace {

constexpr size_t kMostPanes = 3;

// A buffer that the launch could show, as an input or as an output.
struct Candidate {
  Side side;
  BufferId id;
};

// The buffers among the arguments, and then any others that the threads reached.
std::vector<Candidate> candidatesOf(const Plan& plan, const Launch& launch, const LaunchReport* report) {
  std::vector<Candidate> all;
  const auto add = [&](BufferId id, bool mayWrite) {
    if (std::ranges::count(all, id, &Candidate::id) > 0) return;
    // What the threads did counts for more than a parameter's const.
    bool isOutput = mayWrite;
    if (report != nullptr && report->buffers.contains(id)) {
      const BufferUse& use = report->buffers.at(id);
      if (use.firstRead || use.firstWrite) isOutput = use.firstWrite.has_value();
    }
    all.push_back({isOutput ? Side::Destination : Side::Source, id});
  };
  for (const PassedAddress& passed : launch.addresses) {
    if (passed.texture) add(plan.textures[*passed.texture].buffer, false);
    if (passed.pointer.buffer) add(*passed.pointer.buffer, passed.mayWrite);
  }
  if (report == nullptr) return all;
  for (const auto& [id, use] : report->buffers) {
    const Symbol* symbol = plan.buffers[id].symbol;
    if (symbol == nullptr || !symbol->isReference) add(id, false);
  }
  return all;
}

// The strides were measured in the first block. A tiled transpose, for one, places the others otherwise.
bool fitsVisitors(const ThreadGrid& grid, const Pane& pane, const Launch& launch, const LaunchReport* report) {
  return std::ranges::all_of(std::array{Cell{1, 0}, Cell{0, 1}}, [&](Cell block) {
    const Cell cell{grid.origin.column + block.column * grid.block.column,
                    grid.origin.row + block.row * grid.block.row};
    if (cell.column < 0 || cell.row < 0 || cell.column >= pane.matrix().columns) return true;
    const auto visitor = lastAccessTo(*report, pane.matrix().buffer, pane.matrix().offsetOf(cell));
    if (!visitor || report->find(IncidentKind::Race) != nullptr) return true;
    const Extent index = indexIn(launch.grid, visitor->thread.block);
    return block == (grid.isTurned ? Cell{index[1], index[0]} : Cell{index[0], index[1]});
  });
}

}  // namespace

std::vector<Pane> launchPanes(const Subject& subject, const Launch& launch) {
  std::vector<Candidate> all = candidatesOf(subject.plan(), launch, subject.report());
  const auto hasFinding = [&](BufferId id) {
    return std::ranges::any_of(subject.findings(), [&](const Finding& finding) {
      return finding.severity != Severity::Note && std::ranges::count(finding.cells, id, &Access::buffer) > 0;
    });
  };
  std::ranges::stable_partition(all, [](const Candidate& each) { return each.side == Side::Source; });
  while (all.size() > kMostPanes) {
    // Drops the last buffer of the side that has more, sparing those with a finding.
    const auto inputs = static_cast<size_t>(std::ranges::count(all, Side::Source, &Candidate::side));
    const Side crowded = inputs * 2 >= all.size() ? Side::Source : Side::Destination;
    const auto weight = [&](const Candidate& each) { return std::pair(hasFinding(each.id), each.side != crowded); };
    all.erase(std::prev(std::ranges::min_element(all.rbegin(), all.rend(), {}, weight).base()));
  }
  std::vector<Pane> panes;
  panes.reserve(all.size());
  for (const auto& [side, id] : all) panes.push_back(paneOf(subject.plan(), subject.trace().launches, side, id));
  const Step& step = subject.request.scene.steps[subject.request.step];
  if (panes.empty()) panes.emplace_back().name = excerpt(step.field("kernel"));
  return panes;
}

std::optional<ThreadGrid> threadGridOn(const Pane& pane, const Launch& launch, const LaunchReport* report) {
  if (report == nullptr || !pane.buffer || !report->buffers.contains(*pane.buffer) || pane.layout.depth > 1)
    return std::nullopt;
  const BufferUse& use = report->buffers.at(*pane.buffer);
  const Bytes cell = pane.type.size();
  const Bytes pitch = pane.layout.pitch;
  // A stencil reads around each thread's cell, so only a single read can place the grid.
  if (!use.firstWrite && use.strides.size() != 1) return std::nullopt;
  for (const Strides& strides : use.strides) {
    // x runs along the rows and y down the columns, or the other way round.
    const bool isTurned = strides.along[0] == pitch && strides.along[1] == cell;
    const bool isStraight = strides.along[0] == cell && strides.along[1] == pitch;
    if (strides.witness.isWrite != use.firstWrite.has_value() || (!isTurned && !isStraight)) continue;
    // The witness's cell, less its index, is the cell of the first thread.
    const Extent index = globalIndexOf(launch, strides.witness.thread);
    const size_t across = isTurned ? 1 : 0;
    const size_t down = 1 - across;
    const Bytes offset = strides.witness.offset - pane.start;
    const ThreadGrid grid{{offset % pitch / cell - index.at(across), offset / pitch - index.at(down)},
                          {launch.block.at(across), launch.block.at(down)},
                          {launch.grid.at(across), launch.grid.at(down)},
                          isTurned};
    if (fitsVisitors(grid, pane, launch, report)) return grid;
  }
  return std::nullopt;
}

}  // namespace pitchlab
