#include "core/analysis/findings/launch/block_probe.hpp"

#include "core/analysis/findings/launch/launch_context.hpp"
#include "core/analysis/findings/launch/running_cost.hpp"
#include "core/base/free_memory.hpp"
#include "core/engine/kernel/block_rerun.hpp"
#include "core/engine/kernel/launcher.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/ptx/program.hpp"
#include "core/engine/run/model_machine.hpp"

namespace pitchlab {
namespace {

// An instruction whose lineage is recorded takes about as long as this many plain ones.
constexpr int64_t kRecordingCost = 40;
// Right kernels pay for running the scene again too, so it gets only a part of the budget.
constexpr int64_t kRerunCost = 5;

}  // namespace

bool BlockProbe::spend(int64_t instructions) {
  if (instructions > budget_) return false;
  budget_ -= instructions;
  return true;
}

std::optional<BlockDetail> BlockProbe::record(size_t step, int64_t block) {
  const LaunchReport& report = *context_.launches().at(step);
  const auto& launch = std::get<Launch>(context_.plan().steps[step].operation);
  int64_t cost = report.instructions / std::max<int64_t>(volumeOf(launch.grid), 1) * kRecordingCost;
  // A buffer that a block writes to is copied first.
  for (const BufferId id : report.changed) cost += context_.plan().buffers[id].size.count / kBytesPerInstruction;
  if (!spend(cost)) return std::nullopt;
  auto detail = catchLackOfMemory(
      [&] { return report.isSteeredByMemory ? onRealMemory(step, block) : std::optional(onBlankMemory(step, block)); });
  if (!detail) return std::nullopt;
  std::optional<BlockDetail> recorded = std::move(*detail);
  if (recorded && recorded->isCut) recorded.reset();
  return recorded;
}

BlockDetail BlockProbe::onBlankMemory(size_t step, int64_t block) const {
  const Plan& plan = context_.plan();
  auto memory = std::make_shared<LaunchDetail>();
  for (const auto& [id, use] : context_.launches().at(step)->buffers)
    memory->before[id] = Contents(plan.buffers[id].size);
  const std::vector<ptx::Variable>& variables = plan.module->program->variables;
  for (size_t index = 0; index < variables.size(); ++index) {
    if (variables[index].space != ptx::StateSpace::Shared && !variables[index].isExtern)
      memory->before[plan.buffers.size() + index] = initialContents(variables[index]);
  }
  LaunchReport blank;
  blank.detail = std::move(memory);
  return recordBlock({plan, step, blank, {}, block, stop_});
}

std::optional<BlockDetail> BlockProbe::onRealMemory(size_t step, int64_t block) {
  const LaunchReport& report = *context_.launches().at(step);
  // The blocks before it run again too if it may depend on them.
  if (block > 0 && report.doBlocksInteract && !spend(report.instructions)) return std::nullopt;
  if (!rerun_ || rerun_->steps.size() != step + 1) {
    if (!spend(costOfRunning(context_.plan(), context_.launches(), step) * kRerunCost)) return std::nullopt;
    Scene scene = context_.scene();
    scene.steps.resize(step + 1);
    scene.isExcerpt = true;
    auto plan = planScene(scene, context_.plan().profile);
    if (!plan) return std::nullopt;
    rerun_.reset();
    rerun_ = runPlan(std::move(*plan), {.stop = stop_, .keepsDetail = true});
  }
  if (rerun_->launches.at(step) == nullptr) return std::nullopt;
  return inspectBlock(*rerun_, block, stop_);
}

}  // namespace pitchlab
