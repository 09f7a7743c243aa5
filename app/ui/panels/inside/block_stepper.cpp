#include "app/ui/panels/inside/block_stepper.hpp"

#include "app/view/inside/shared_frames.hpp"
#include "app/view/inside/told_trail.hpp"
#include "core/analysis/stepping/positions.hpp"

namespace pitchlab {
namespace {

// A small block runs within this, so its arrays are filled in the same frame.
constexpr std::chrono::milliseconds kWaitForBlock{8};

}  // namespace

void BlockStepper::fetchBlock(ThreadView& threads, const std::shared_ptr<const Subject>& subject) {
  InsideView& inside = threads.inside;
  const auto launch = subject ? subject->trace().launches.shared(subject->request.step) : nullptr;
  std::optional<int64_t> wanted;
  if (launch && (inside.isStepping() || !sharedFramesOf(*subject, {}).empty())) wanted = threads.focus().block;
  const bool changes = wanted != wanted_ || (wanted && launch != launch_.lock());
  if (changes) {
    launch_ = launch;
    wanted_ = wanted;
    block_.reset();
    worker_.cancel();
  }
  if (changes && wanted) {
    worker_.start([this, subject, block = *wanted](const std::stop_token& stop) {
      return std::make_shared<const BlockSteps>(stepsOfBlock(*subject, block, compiler_, stop));
    });
  }
  if (auto answer = worker_.take(changes && wanted ? kWaitForBlock : std::chrono::milliseconds()))
    block_ = *answer ? **answer : std::make_shared<const BlockSteps>();
  if (std::exchange(inside.block, block_) != block_) inside.trail.reset();
}

void BlockStepper::follow(ThreadView& threads, const std::shared_ptr<const Subject>& subject, bool isCurrent,
                          Radix radix) {
  fetchBlock(threads, subject);
  InsideView& inside = threads.inside;
  if (!inside.question || !inside.isStepping() || !inside.hasMoment() || !isCurrent) return inside.trail.reset();
  const bool isReworded = std::exchange(toldIn_, {language(), radix}) != std::pair(language(), radix);
  if (!inside.trail || inside.trail->question != *inside.question || isReworded)
    inside.trail = std::make_shared<const ToldTrail>(tellTrail({*subject, *inside.block, radix}, *inside.question));
  if (!std::exchange(inside.goesToAnswer, false) || inside.trail->rows.empty()) return;
  inside.moment = inside.trail->rows.front().moment;
  threads.picked = {threads.focus().block, inside.trail->rows.front().thread};
}

}  // namespace pitchlab
