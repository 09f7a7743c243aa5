#include "core/analysis/stepping/positions.hpp"

#include <algorithm>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/engine/kernel/block_rerun.hpp"
#include "core/engine/module/debug_build.hpp"

namespace pitchlab {
namespace {

bool isStop(const BlockSteps& block, size_t index, int warp, Stride stride) {
  const Moment& moment = block.moments[index];
  if (stride == Stride::Barrier) return moment.isBarrier;
  return !moment.isTurn || moment.isBarrier || block.stepAt(index, warp).has_value();
}

}  // namespace

BlockSteps stepsOfBlock(const Subject& subject, int64_t block, Compiler& compiler, const std::stop_token& stop) {
  const std::vector<std::string> debugBuild = debugBuildOf(subject.request.scene, compiler, stop);
  return recordSteps(rerunOfBlock(subject.trace(), block, stop),
                     debugProgramOf(*subject.plan().module, *subject.launch()->kernel, debugBuild));
}

size_t momentAfter(const BlockSteps& block, size_t moment, int warp, Stride stride) {
  while (moment + 1 < block.moments.size()) {
    ++moment;
    if (isStop(block, moment, warp, stride)) break;
  }
  return moment;
}

size_t momentBefore(const BlockSteps& block, size_t moment, int warp, Stride stride) {
  while (moment > 0) {
    --moment;
    if (isStop(block, moment, warp, stride)) break;
  }
  return moment;
}

size_t momentNamed(const BlockSteps& block, std::string_view name, int warp) {
  if (block.moments.empty()) throw InputError(tr("inside.not_kept"));
  const std::vector<std::string_view> words = splitAt(name, " :");
  if (words.size() == 1 && words[0] == "start") return 0;
  if (words.size() == 1 && words[0] == "end") return block.moments.size() - 1;
  const bool isBarrier = words.size() == 2 && words[0] == "barrier";
  const bool isLine = (words.size() == 2 || words.size() == 3) && words[0] == "line";
  const int64_t number = isBarrier || isLine ? parseInteger(words[1]).value_or(0) : 0;
  const int64_t visit = words.size() == 3 ? parseInteger(words[2]).value_or(0) : 1;
  if (number < 1 || visit < 1) throw InputError(tr("inside.bad_moment", excerpt(name)));

  int64_t visits = 0;
  for (size_t index = 0; index < block.moments.size(); ++index) {
    const Moment& moment = block.moments[index];
    if (isBarrier && moment.barriers == number) return index;
    if (isLine && moment.line == number && isStop(block, index, warp, Stride::Line) && ++visits == visit) return index;
  }
  if (isBarrier) throw InputError(tr("inside.no_such_barrier", int64_t{block.moments.back().barriers}));
  throw InputError(visits == 0 ? tr("inside.no_such_line", number) : tr("inside.no_such_visit", number, visits));
}

std::string nameOfMoment(const BlockSteps& block, size_t moment, int warp) {
  if (!isStop(block, moment, warp, Stride::Line)) moment = momentBefore(block, moment, warp, Stride::Line);
  const Moment& shown = block.moments[moment];
  if (shown.isBarrier) return "barrier " + std::to_string(shown.barriers);
  if (moment + 1 == block.moments.size()) return "end";
  if (moment == 0 || shown.line == 0) return "start";
  int visits = 0;
  for (size_t index = 0; index <= moment; ++index)
    visits += block.moments[index].line == shown.line && isStop(block, index, warp, Stride::Line) ? 1 : 0;
  return "line " + std::to_string(shown.line) + (visits > 1 ? ":" + std::to_string(visits) : "");
}

std::string positionText(const BlockSteps& block, size_t moment, const Recording* recording) {
  const Moment& shown = block.moments[moment];
  const int64_t barriers = block.moments.back().barriers;
  std::vector<std::string> parts;
  if (shown.line > 0) parts.push_back(tr("inside.line", lineText(recording, shown.line)));
  if (moment + 1 == block.moments.size()) {
    parts.push_back(block.detail.isCut ? tr("inside.last_kept") : tr("inside.ended"));
  } else if (shown.isBarrier) {
    parts.push_back(tr("inside.at_barrier", int64_t{shown.barriers}, barriers));
  } else if (shown.barriers > 0) {
    parts.push_back(tr("inside.after_barrier", int64_t{shown.barriers}, barriers));
  }
  return joined(parts, " · ");
}

}  // namespace pitchlab
