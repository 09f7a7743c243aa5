#include "core/engine/kernel/memory/global_objects.hpp"

#include <cstring>

#include "core/engine/module/module.hpp"
#include "core/engine/ptx/addresses.hpp"

namespace pitchlab {
namespace {

// What copying and logging a buffer costs, in bytes for each instruction of the budget.
constexpr int64_t kBytesPerInstruction = 256;

// Why the kernel of this step cannot use the buffer at all.
std::optional<IncidentKind> refusalOf(const Buffer& buffer, const Plan& plan, size_t step) {
  if (buffer.createdAt > step) return IncidentKind::Wild;
  if (buffer.space == Space::Host) return IncidentKind::HostMemory;
  if (buffer.space == Space::Array) return IncidentKind::ArrayMemory;
  if (!buffer.isAliveAfter(step)) return IncidentKind::Freed;
  if (buffer.size.isZero()) return IncidentKind::Wild;
  const Launch& launch = std::get<Launch>(plan.steps[step].operation);
  const bool isElsewhere = isOnDevice(buffer.space) && !buffer.isManaged && buffer.device != launch.device;
  if (isElsewhere && !launch.hasPeerAccess) return IncidentKind::OtherDevice;
  return std::nullopt;
}

}  // namespace

GlobalObjects::GlobalObjects(Execution& execution)
    : execution_(execution),
      smallestStore_(execution.smallestStoreTo(StateSpace::Global)),
      objects_(execution.input.memory.size()) {}

uint64_t GlobalObjects::addressOf(size_t variable) const {
  // The variables that the scene shows are buffers, and mostly its first. The others come after all buffers.
  const std::vector<Buffer>& buffers = execution_.plan.buffers;
  for (size_t id = 0, unseen = execution_.plan.module->symbols.size(); id < buffers.size() && unseen > 0; ++id) {
    if (buffers[id].symbol == nullptr) continue;
    if (buffers[id].symbol->variable == &execution_.program.variables[variable]) return ptx::addressOfMemory(id);
    --unseen;
  }
  return ptx::addressOfMemory(buffers.size() + variable);
}

GlobalObject* GlobalObjects::in(uint64_t region) {
  const uint64_t index = region - ptx::kFirstMemoryRegion;
  if (index >= objects_.size() || execution_.input.memory[index] == nullptr) return nullptr;
  if (objects_[index]) return objects_[index].get();

  const Plan& plan = execution_.plan;
  GlobalObject& object = *(objects_[index] = std::make_unique<GlobalObject>());
  object.index = index;
  object.id = ptx::kFirstMemoryRegion + ptx::kMostSharedVariables + index;
  object.contents = execution_.input.memory[index];
  object.size = object.contents->size();
  const ptx::Variable* variable = nullptr;
  Bytes granule(1);
  if (index < plan.buffers.size()) {
    const Buffer& buffer = plan.buffers[index];
    object.buffer = index;
    object.refusal = refusalOf(buffer, plan, execution_.input.step);
    if (buffer.symbol != nullptr) variable = buffer.symbol->variable;
    granule = Bytes(int64_t{1} << std::countr_zero(buffer.type.size().asSize()));
  } else {
    variable = &execution_.program.variables[index - plan.buffers.size()];
    object.name = sourceNameOf(*variable);
  }
  object.log = AccessLog(object.size, std::min(granule, smallestStore_));
  if (variable != nullptr) relocate(object, *variable);
  return &object;
}

// Gives the addresses in an initializer their values, where nothing has been written over them.
void GlobalObjects::relocate(GlobalObject& object, const ptx::Variable& variable) {
  object.isReadOnly = variable.space == ptx::StateSpace::Constant;
  for (const ptx::Relocation& relocation : variable.relocations) {
    const Bytes at(relocation.at);
    const auto other = execution_.program.findVariable(relocation.target);
    const auto routine = execution_.program.findRoutine(relocation.target);
    if ((!other && !routine) || !object.contents->isUnwritten(at, Bytes(8))) continue;
    const uint64_t start = other ? addressOf(*other) : ptx::baseOfRegion(ptx::kFunctionRegion) + routine.value_or(0);
    const uint64_t address = start + static_cast<uint64_t>(relocation.addend);
    makeWritable(object, nullptr);
    std::memcpy(object.copy.at(at), &address, sizeof address);
    object.copy.setWritten(at, Bytes(8), true);
    object.copy.addUncertainty(at, Bytes(8), {.isVarying = true});
  }
}

void GlobalObjects::makeWritable(GlobalObject& object, const WarpInstruction* issued) {
  if (object.contents == &object.copy) return;
  if (issued != nullptr)
    execution_.spend(std::min(object.size.count / kBytesPerInstruction, int64_t{1} << 22), *issued);
  object.copy = object.contents->copy();
  object.contents = &object.copy;
}

std::optional<MarkedValue> GlobalObjects::peek(uint64_t address, size_t size) {
  const GlobalObject* object = in(ptx::regionOf(address));
  if (object == nullptr || object->refusal) return std::nullopt;
  const Region place{bytesOf(address - ptx::addressOfMemory(object->index)), bytesOf(size)};
  if (!place.fitsIn(object->size)) return std::nullopt;
  MarkedValue value{0, object->contents->isWritten(place.offset, place.width) ? Marks{0} : ptx::kUndefined};
  std::memcpy(&value.bits, object->contents->at(place.offset), size);
  return value;
}

}  // namespace pitchlab
