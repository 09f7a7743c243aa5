#include "core/engine/kernel/block_rerun.hpp"

#include <cstring>

#include "core/base/limits.hpp"
#include "core/engine/kernel/grid_run.hpp"
#include "core/engine/kernel/steps/step_recorder.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/run/model_machine.hpp"

namespace pitchlab {
namespace {

bool canRunAgain(const BlockRerun& rerun) {
  // The launch itself may not have got that far. Nor can memory be taken back to before the grids that it launched.
  const LaunchReport& report = rerun.report;
  const Incident* first = report.incidents.empty() ? nullptr : &report.incidents.front();
  const bool isUnreached =
      first != nullptr && stopsModel(first->kind) && first->witnesses.front().thread.block < rerun.block;
  return !isUnreached && !report.launchesKernels;
}

// Memory as it was before the launch. What the block may change is a copy, which `memory` holds.
LaunchInput::Source sourceBefore(const BlockRerun& rerun, const ptx::Program& program, size_t index,
                                 std::map<size_t, Contents>& memory) {
  const LaunchDetail& detail = *rerun.report.detail;
  const auto before = detail.before.find(index);
  const Contents* contents = index < rerun.after.size() ? rerun.after[index] : nullptr;
  if (before != detail.before.end()) contents = &before->second;
  if (contents == nullptr) {
    // A debug build also reads tables that the optimizer has done away with.
    const size_t variable = index - rerun.plan.buffers.size();
    const bool isOwn = &program != rerun.plan.module->program.get() && variable < program.variables.size() &&
                       program.variables[variable].space != StateSpace::Shared;
    if (!isOwn || Bytes(program.variables[variable].size) > limits::kPtx) return {};
    return {&(memory[index] = initialContents(program.variables[variable]))};
  }
  const auto backup = detail.backups.find(index);
  if (backup == detail.backups.end()) return {&(memory[index] = contents->share()), true};
  backup->second->restoreInto(memory[index] = contents->copy());
  return {&memory[index]};
}

void runAgain(const BlockRerun& rerun, const ptx::Program& program, BlockDetail& detail, StepRecorder* steps) {
  detail.block = rerun.block;
  detail.isCut = !canRunAgain(rerun);
  if (detail.isCut) return;
  std::map<size_t, Contents> memory;
  const auto sourceOf = [&](size_t index) { return sourceBefore(rerun, program, index, memory); };
  LaunchInput input{rerun.plan, rerun.step, sourceOf, limits::kSceneInstructions, rerun.stop};
  if (rerun.report.detail->heap) input.heap = rerun.report.detail->heap;
  input.program = &program;
  input.steps = steps;
  try {
    GridRun(input, LoggingPlan::exact(), 1, nullptr).record(detail, rerun.report.doBlocksInteract);
  } catch (const LaunchStopped&) {
    detail.isCut = true;
  }
}

// The first of the block's last writes to a buffer that the launch's result does not have.
std::optional<uint32_t> differingWriteOf(const BlockRerun& rerun, const BlockSteps& block) {
  if (block.detail.isCut || !rerun.report.verdict.succeeds()) return std::nullopt;
  for (const auto& [index, replaced] : block.replaced) {
    const MemoryEvent& write = block.detail.events[index];
    const auto use = rerun.report.buffers.find(write.buffer);
    const Contents& result = *rerun.after[write.buffer];
    const std::span<const WriteIndex::Write> all = block.writes.to(write.place());
    if (use == rerun.report.buffers.end() || use->second.hasAtomics || !write.isDefined || all.empty() ||
        all.back().event != index || block.writes.granuleOf(write.place()) < Bytes(write.size))
      continue;
    if (std::memcmp(result.at(write.offset), &write.bits, static_cast<size_t>(write.size)) != 0) return index;
  }
  return std::nullopt;
}

}  // namespace

BlockDetail recordBlock(const BlockRerun& rerun) {
  BlockDetail detail;
  runAgain(rerun, *rerun.plan.module->program, detail, nullptr);
  return detail;
}

BlockSteps recordSteps(const BlockRerun& rerun, std::shared_ptr<const ptx::Program> debugBuild) {
  const auto& launch = std::get<Launch>(rerun.plan.steps[rerun.step].operation);
  const std::shared_ptr<const ptx::Program>& optimized = rerun.plan.module->program;
  BlockSteps block;
  block.isDebugBuild = debugBuild != nullptr;
  block.program = std::move(debugBuild);
  if (!block.isDebugBuild) block.program = optimized;
  block.arrays = sharedArraysOf(*block.program, launch);
  // Only optimized code shows what raw dynamic memory is used for.
  if (block.isDebugBuild) {
    SharedArray dynamic = sharedArraysOf(*optimized, launch).front();
    if (!dynamic.name.empty()) block.arrays.front() = std::move(dynamic);
  }

  StepRecorder recorder(block, volumeOf(launch.block));
  runAgain(rerun, *block.program, block.detail, &recorder);
  arrangeMoments(block);
  block.differingWrite = differingWriteOf(rerun, block);
  return block;
}

}  // namespace pitchlab
