#include "core/engine/run/model_machine.hpp"

#include <algorithm>

#include "core/base/free_memory.hpp"
#include "core/engine/effects.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/ptx/addresses.hpp"
#include "core/engine/ptx/syntax.hpp"
#include "core/engine/run/borrowing.hpp"

namespace pitchlab {

uint64_t modelAddressOf(const PassedAddress& passed) {
  if (passed.texture) return ptx::baseOfRegion(ptx::kTextureRegion) + *passed.texture;
  const uint64_t base = passed.pointer.buffer ? ptx::addressOfMemory(*passed.pointer.buffer) : 0;
  const int64_t reach = int64_t{1} << (ptx::kRegionBits - 2);
  return base + static_cast<uint64_t>(std::clamp(passed.pointer.offset.count, -reach, reach));
}

Contents initialContents(const ptx::Variable& variable) {
  Contents contents((Bytes(variable.size)));
  std::ranges::copy(variable.initializer, contents.bytes().begin());
  contents.setWritten(Bytes(0), contents.size(), true);
  for (const ptx::Relocation& relocation : variable.relocations) {
    contents.setWritten(Bytes(relocation.at), Bytes(8), relocation.isApplied);
    if (relocation.isApplied) contents.addUncertainty(Bytes(relocation.at), Bytes(8), {.isVarying = true});
  }
  return contents;
}

ModelMachine::ModelMachine(const Plan& plan) : plan_(plan), memory_(plan.buffers.size()) {
  for (BufferId id = 0; id < plan.buffers.size() && plan.buffers[id].symbol != nullptr; ++id)
    memory_[id] = initialContents(*plan.buffers[id].symbol->variable);
}

bool ModelMachine::execute(size_t step, Bytes limit) {
  const PlannedStep& planned = plan_.steps[step];
  // A running program's plan grows.
  memory_.resize(plan_.buffers.size());
  if (!planned.verdict.succeeds()) return false;

  const Effects effects = effectsOf(plan_, step);
  if (effects.makes) memory_[*effects.makes] = Contents(plan_.buffers[*effects.makes].size);
  ModelStep running{plan_, planned, memory_, limit};
  if (runByBorrowing(running)) return running.hasCopiedDefinedBytes;
  // A buffer takes memory only as its bytes are written, and an eighth more for their flags. A launch asks as it goes.
  for (const Access& written : effects.writes) {
    if (!written.buffer || planned.as<Launch>() != nullptr) continue;
    const Bytes span =
        std::clamp(written.region.end() - written.region.offset, Bytes(0), memory_[*written.buffer].size());
    requireMemory(span + Bytes(span.count / 8));
  }

  std::visit([&](const auto& operation) { operation.run(running); }, planned.operation);
  if (effects.frees) memory_[*effects.frees] = Contents();
  return running.hasCopiedDefinedBytes;
}

}  // namespace pitchlab
