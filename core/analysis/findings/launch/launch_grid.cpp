#include <algorithm>

#include "core/analysis/findings/launch/launch_context.hpp"
#include "core/base/text.hpp"
#include "core/edit/launch_edits.hpp"
#include "core/engine/kernel/incident_text.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/ptx/program.hpp"

// A grid with more threads than there are cells and no guard, or with too few.
namespace pitchlab {
namespace {

// How the threads along one axis go through a buffer.
struct Run {
  size_t axis = 0;
  Bytes stride;
  // After this many bytes, another axis takes over.
  Bytes period;
  // How many threads have a cell of their own.
  int64_t cells = 0;
};

std::string axisName(size_t axis) { return {"xyz"[axis]}; }

// Compares the grid with one buffer. The distance between neighbouring threads' addresses shows which axis of the grid
// goes along which side of the buffer, and so how many threads that axis should have.
class GridCheck {
 public:
  GridCheck(LaunchContext& context, const BufferEvidence& evidence) : context_(context), evidence_(evidence) {}

  // Threads beyond the last cell went on to access memory.
  void findSurplus() const {
    if (evidence_.badAccesses.empty()) return;
    const Incident& worst = *evidence_.badAccesses.front();
    if (worst.kind == IncidentKind::Misaligned || (evidence_.use.isSampled && worst.kind != IncidentKind::Race)) return;
    // Of the two threads in a race, either may be the surplus one.
    Witness first = worst.witnesses.front();
    if (worst.kind == IncidentKind::Race && !surplusAxis(first)) first = worst.other;
    if (worst.kind == IncidentKind::Race && !followsGrid(first)) return;
    const auto run = surplusAxis(first);
    const bool areAllSurplus =
        worst.kind == IncidentKind::Race ||
        std::ranges::all_of(worst.witnesses, [&](const Witness& each) { return surplusAxis(each).has_value(); });
    const int64_t cells = size_ / first.size;
    const int64_t threads = volumeOf(context_.threads);
    if (explainAllocation(worst) || coversPaddedRows(worst)) return;
    // Either one axis has too many threads, or the grid as a whole has.
    std::string what;
    if (run && areAllSurplus) {
      what = tr("launch.surplus_along", threadsAlong(run->axis), axisName(run->axis), name_, run->cells);
    } else if (worst.kind == IncidentKind::Outside && worst.threads == threads - cells) {
      what = tr("launch.surplus", counted("count.threads", threads), name_, cells);
    } else {
      return;
    }
    const std::string thread = threadText(context_.launch, first.thread);
    std::string effect =
        tr(worst.kind == IncidentKind::Padding ? "launch.lands_in_padding" : "launch.lands_outside", thread);
    if (worst.kind == IncidentKind::Race) effect = tr("launch.lands_on_another", thread);
    context_.addCause(FindingKind::NoBoundsCheck, evidence_, first, sentences({what, effect, guardAdvice(worst, run)}));
  }

  // Blocks whose threads come to the same cells, as when the index lacks its blockDim.
  bool findOverlap() const {
    const std::vector<Region>& covered = evidence_.use.written;
    const int64_t cells = size_ / evidence_.buffer.type.size();
    if (!evidence_.use.isWrittenTwice || !evidence_.use.firstWrite || !evidence_.badAccesses.empty()) return false;
    const bool isOneRunFromStart =
        covered.size() == 1 && covered.front().offset.isZero() && covered.front().height <= 1;
    if (!isOneRunFromStart || context_.launch.grid[0] == 1) return false;
    const int64_t reached = covered.front().width / evidence_.buffer.type.size();
    const int64_t block = context_.launch.block[0];
    const bool lacksBlockDim = reached == block || reached == block + context_.launch.grid[0] - 1;
    if (!lacksBlockDim || reached >= cells || !context_.passes(cells) || context_.threads[0] < cells) return false;
    const Witness& first = *evidence_.use.firstWrite;
    context_.add(FindingKind::GridTooSmall, first, tr("launch.overlap", name_, reached, cells)).finding.cells =
        missedBy(covered);
    return true;
  }

  // The accesses end just where the threads do, and before the buffer does. Returns whether it adds a suspicion.
  bool findShortfall(bool ofWrites) const {
    const std::vector<Region>& covered = ofWrites ? evidence_.use.written : evidence_.use.read;
    // A kernel that folds a buffer in place reads all of it, and writes a part.
    const bool readsAll = totalOf(evidence_.use.read) == size_;
    if (covered.empty() || evidence_.use.hasAtomics || readsAll) return false;
    const Witness first = (ofWrites ? evidence_.use.firstWrite : evidence_.use.firstRead).value_or(Witness());
    for (const Strides& strides : evidence_.use.strides) {
      if (strides.witness.isWrite != ofWrites) continue;
      for (const Run& run : runsOf(strides)) {
        const int64_t threads = context_.threads.at(run.axis);
        if (threads >= run.cells || reachOf(covered, run) != threads || isMeant(run, ofWrites)) continue;
        if (isDoneInParts()) return false;
        blameGrid(run, strides.witness, covered,
                  tr("launch.short_along", threadsAlong(run.axis), axisName(run.axis), name_, run.cells));
        return true;
      }
    }
    // Threads that are numbered straight through, a cell for each.
    const Bytes touched = totalOf(covered);
    const int64_t threads = volumeOf(context_.threads);
    const Bytes data = evidence_.hasRows ? rows_.rowBytes * rows_.rowCount() : size_;
    const int64_t cells = first.size.isZero() ? 0 : data / first.size;
    const bool isPassed = context_.passes(cells) || (evidence_.hasRows && context_.passes(rows_.height));
    if (threads == 1 || touched != first.size * threads || threads >= cells || !isPassed || context_.passes(threads) ||
        !covered.front().offset.isZero() || !isGapless(covered) || isDoneInParts())
      return false;
    blameGrid({0, first.size, size_, cells}, first, covered,
              tr("launch.short", counted("count.threads", threads), name_, cells));
    return true;
  }

 private:
  std::string threadsAlong(size_t axis) const { return counted("count.threads", context_.threads.at(axis)); }

  // The allocation has a byte for each element that the kernel is told of.
  bool explainAllocation(const Incident& worst) const {
    const Bytes element = evidence_.buffer.type.size();
    const std::string& size = context_.at.creationOf(evidence_.buffer).field("size");
    if (worst.kind != IncidentKind::Outside || element == Bytes(1) || worst.reach != element * size_.count ||
        size.empty() || evidence_.buffer.symbol != nullptr || context_.at.countsBytes(size))
      return false;
    const std::string mended = timesSizeof(size, evidence_.buffer.type);
    const std::string cause = tr("launch.allocated_in_elements", name_, bytesText(size_), size_.count, excerpt(mended));
    const Change fix =
        settingField(context_.at, tr("fix.write", excerpt(mended)), evidence_.buffer.createdAt, "size", mended);
    context_.addCause(FindingKind::SizeInElements, evidence_, worst.witnesses.front(), cause).fixes.push_back(fix);
    return true;
  }

  // To go through the whole allocation, padding and all, is a choice, unless a narrower width was passed.
  bool coversPaddedRows(const Incident& worst) const {
    const std::vector<Region>& touched = evidence_.touched();
    return worst.kind == IncidentKind::Padding && touched.size() == 1 && touched.front() == Region{Bytes(0), size_} &&
           !context_.passes(rows_.rowBytes / evidence_.buffer.type.size());
  }

  // If some of the surplus threads stayed away, there is a guard, and its limit is wrong.
  std::string guardAdvice(const Incident& worst, const std::optional<Run>& run) const {
    int64_t admitted = 0;
    const size_t axis = run ? run->axis : 0;
    for (const Witness& each : worst.witnesses)
      admitted = std::max(admitted, globalIndexOf(context_.launch, each.thread).at(axis) + 1);
    const bool sawAll = worst.kind != IncidentKind::Race && std::ssize(worst.witnesses) >= worst.threads;
    if (run && sawAll && admitted < context_.threads.at(run->axis)) {
      if (context_.passes(admitted)) return tr("launch.guard_too_wide", admitted);
      if (admitted == run->cells + 1) return tr("launch.guard_off_by_one");
    }
    if (!run || volumeOf(context_.threads) != context_.threads[0]) return tr("launch.add_guard");
    return tr("launch.add_guard_1d", context_.nameOf(run->cells));
  }

  bool isGapless(const std::vector<Region>& covered) const {
    const Region& first = covered.front();
    return covered.size() <= 2 && (first.height == 1 || first.width == rows_.rowBytes) && first.depth == 1;
  }

  // Whether the kernel reads threadIdx or blockIdx along that axis.
  bool usesAxis(size_t axis) const {
    const std::vector<ptx::Preset>& presets =
        context_.at.plan().module->program->routines[context_.launch.kernel->routine].presets;
    return std::ranges::any_of(presets, [&](const ptx::Preset& preset) {
      return (preset.origin == ptx::Origin::Thread || preset.origin == ptx::Origin::Block) &&
             std::cmp_equal(preset.index, axis);
    });
  }

  // The axes that move one line's address, the shortest stride first.
  std::vector<Run> runsOf(Strides strides) const {
    // A launch that is one thread thick has no neighbour to measure from.
    const std::array<Bytes, 3> usual{strides.witness.size, rows_.pitch, rows_.slicePitch()};
    for (size_t axis = 0; axis < 3; ++axis) {
      const bool isKnown =
          axis == 0 ? volumeOf(context_.threads) == 1 : evidence_.hasRows && strides.along[0] == usual[0];
      if (context_.threads.at(axis) == 1 && isKnown && usesAxis(axis)) strides.along.at(axis) = usual.at(axis);
    }
    std::vector<Run> runs;
    for (size_t axis = 0; axis < 3; ++axis) {
      const Bytes stride = strides.along.at(axis).value_or(Bytes(0));
      if (stride > Bytes(0)) runs.push_back({axis, stride, size_});
    }
    std::ranges::sort(runs, {}, &Run::stride);
    for (size_t i = 0; i < runs.size(); ++i) {
      Run& run = runs[i];
      if (i + 1 < runs.size() && runs[i + 1].stride > run.stride) run.period = runs[i + 1].stride;
      Bytes room = run.period;
      // A lone axis may go on from row to row where there is no padding between them.
      const bool goesStraightOn = runs.size() == 1 && rows_.pitch == rows_.rowBytes &&
                                  (run.stride * context_.threads.at(run.axis) >= size_ || !spansRows());
      if (evidence_.hasRows && run.stride < rows_.rowBytes && run.period >= rows_.pitch && !goesStraightOn) {
        room = rows_.rowBytes;
        run.period = rows_.pitch;
      }
      run.cells = divideUp(room, run.stride);
    }
    return runs;
  }

  // Whether more was touched than one cell for each thread, as when each walks down a column.
  bool spansRows() const {
    const std::vector<Region>& touched = evidence_.touched();
    return !touched.empty() && touched.back().end() > evidence_.buffer.type.size() * volumeOf(context_.threads) &&
           touched.back().end() > size_ - rows_.pitch;
  }

  // The axis along which the witness's thread lies beyond the last cell.
  std::optional<Run> surplusAxis(const Witness& witness) const {
    const Extent index = globalIndexOf(context_.launch, witness.thread);
    for (const Strides& strides : evidence_.use.strides) {
      if (strides.witness.line != witness.line) continue;
      for (const Run& run : runsOf(strides)) {
        if (index.at(run.axis) >= run.cells) return run;
      }
    }
    return std::nullopt;
  }

  // Whether the access lies where the thread's index in the whole grid leads. One that goes by threadIdx alone does
  // not.
  bool followsGrid(const Witness& witness) const {
    const Extent index = globalIndexOf(context_.launch, witness.thread);
    return std::ranges::any_of(evidence_.use.strides, [&](const Strides& strides) {
      const Extent from = globalIndexOf(context_.launch, strides.witness.thread);
      Bytes offset = strides.witness.offset;
      for (size_t axis = 0; axis < 3; ++axis)
        offset = offset + strides.along.at(axis).value_or(Bytes(0)) * (index.at(axis) - from.at(axis));
      return strides.witness.line == witness.line && offset == witness.offset;
    });
  }

  // How many threads' worth of cells along the run were touched.
  static int64_t reachOf(const std::vector<Region>& covered, const Run& run) {
    Bytes reach;
    for (const Region& region : covered) {
      const Bytes firstRowEnd = region.offset + region.width;
      const Bytes firstSliceEnd = region.at({region.width, region.height - 1, 0});
      if (region.offset % run.period + region.width > run.period) return run.cells;
      for (const Bytes end : {firstRowEnd, firstSliceEnd, region.end()})
        reach = std::max(reach, (end - Bytes(1)) % run.period + Bytes(1));
    }
    return divideUp(reach, run.stride);
  }

  // A short grid is meant if the kernel is not told the full size, and is told the short one, only reads, has one
  // thread on that axis, or just covers another buffer. So is one that writes all that is wanted.
  bool isMeant(const Run& run, bool ofWrites) const {
    if (!ofWrites && fillsResult()) return true;
    const int64_t threads = context_.threads.at(run.axis);
    const bool isRestSpare = ofWrites && !context_.isRestWanted(evidence_, true);
    if (context_.passes(run.cells)) return context_.passes(threads) && (isRestSpare || fitsAnotherBuffer(run.axis));
    return context_.passes(threads) || !ofWrites || threads == 1 || isRestSpare || fitsAnotherBuffer(run.axis);
  }

  // Whether the threads fill some buffer with a cell or more each, as when they crop an image or scale it down. What
  // they leave unread is then not needed. A histogram or partial sums are whole with too few threads too.
  bool fillsResult() const {
    return std::ranges::any_of(context_.buffers, [&](const BufferEvidence& other) {
      const int64_t cells = other.buffer.size / other.buffer.type.size();
      return totalOf(other.use.written) == other.buffer.size && !other.use.hasAtomics &&
             2 * cells > volumeOf(context_.threads);
    });
  }

  // Whether more threads along the axis would leave another buffer.
  bool fitsAnotherBuffer(size_t axis) const {
    return std::ranges::any_of(context_.buffers, [&](const BufferEvidence& other) {
      if (other.id == evidence_.id || totalOf(other.touched()) != other.buffer.size) return false;
      return std::ranges::any_of(other.use.strides, [&](const Strides& strides) {
        return strides.along.at(axis).value_or(Bytes()) * context_.threads.at(axis) == other.buffer.size;
      });
    });
  }

  // Whether the same kernel is launched on this buffer at an offset, or with other arguments. It looks at every step,
  // so it is asked last.
  bool isDoneInParts() const {
    return std::ranges::any_of(context_.at.plan().steps, [&](const PlannedStep& step) {
      const auto* other = step.as<Launch>();
      if (other == nullptr || other->kernel != context_.launch.kernel) return false;
      return passesWithOffset(*other, evidence_.id) ||
             (passesBuffer(*other, evidence_.id) && other->parameters != context_.launch.parameters);
    });
  }

  void blameGrid(const Run& run, const Witness& witness, const std::vector<Region>& covered,
                 const std::string& what) const {
    const StepContext& context = context_.at;
    const ThreadId last{volumeOf(context_.launch.grid) - 1, static_cast<int>(volumeOf(context_.launch.block)) - 1};
    // The other axes may be short too.
    Step step = context.step();
    std::vector<Run> runs{run};
    for (const Strides& strides : evidence_.use.strides) {
      if (strides.witness.line == witness.line && run.period != size_) runs = runsOf(strides);
    }
    if (std::ranges::count(runs, run.axis, &Run::axis) == 0) runs.push_back(run);
    std::vector<std::string> texts;
    for (const Run& other : runs) {
      const Run& each = other.axis == run.axis ? run : other;
      if (context_.threads.at(each.axis) >= each.cells) continue;
      texts.push_back(blocksFor(context_.textOf(each.cells), context.text(slotOnAxis(Role::Block, each.axis))));
      step.set(slotOnAxis(Role::Grid, each.axis), texts.back());
    }
    const std::string blocks = excerpt(joined(texts, ", "));
    LaunchSuspicion& suspicion =
        context_.add(FindingKind::GridTooSmall, {last, witness.line}, sentences({what, tr("launch.round_up", blocks)}));
    suspicion.finding.argument = slotOnAxis(Role::Grid, run.axis);
    suspicion.finding.cells = missedBy(covered);
    suspicion.fixes.push_back(replacingStep(context, tr("fix.write", blocks), {step}));
  }

  // What lies to the right of the covered cells, below them, and behind them.
  std::vector<Access> missedBy(const std::vector<Region>& covered) const {
    const Region& first = covered.front();
    const Bytes end = covered.back().end();
    std::vector<Access> missed;
    const auto add = [&](const Region& region) {
      if (!region.isEmpty()) missed.push_back({evidence_.id, region});
    };
    const Bytes row = evidence_.hasRows ? rows_.rowBytes : first.pitch;
    const Bytes pitch = evidence_.hasRows ? rows_.pitch : first.pitch;
    if (pitch.isZero() || (first.height == 1 && row == pitch)) {
      add({end, size_ - end});
      return missed;
    }
    const Bytes column = first.offset % pitch + first.width;
    const int64_t rowsDone = divideUp(end, pitch);
    add({column, row - column, first.depth > 1 ? size_ / pitch : rowsDone, pitch});
    if (first.depth > 1)
      add({pitch * first.height, column, first.slicePitch / pitch - first.height, pitch, first.depth,
           first.slicePitch});
    add({pitch * rowsDone, row, size_ / pitch - rowsDone, pitch});
    return missed;
  }

  LaunchContext& context_;
  const BufferEvidence& evidence_;
  const Layout& rows_ = evidence_.rows;
  Bytes size_ = evidence_.buffer.size;
  std::string name_ = excerpt(evidence_.buffer.name);
};

}  // namespace

void suspectGridSize(LaunchContext& context) {
  // With a wrong stride, what the grid covers says nothing about its size.
  const bool hasWrongStride = !context.explained.empty();
  for (const BufferEvidence& evidence : context.buffers) {
    if (!context.explained.contains(evidence.id)) GridCheck(context, evidence).findSurplus();
  }
  if (hasWrongStride || !context.at.verdict().succeeds()) return;
  for (const BufferEvidence& evidence : context.buffers) {
    if (GridCheck(context, evidence).findOverlap()) return;
  }
  // One finding is enough, and a buffer that is written says more about the grid than one that is read.
  for (const bool ofWrites : {true, false}) {
    for (const BufferEvidence& evidence : context.buffers) {
      if (GridCheck(context, evidence).findShortfall(ofWrites)) return;
    }
  }
}

}  // namespace pitchlab
