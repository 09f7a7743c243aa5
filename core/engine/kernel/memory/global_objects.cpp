#include "core/engine/kernel/memory/global_objects.hpp"

#include <cstring>

#include "core/engine/module/module.hpp"
#include "core/engine/ptx/addresses.hpp"

namespace pitchlab {
namespace {

// Why the kernel of this step cannot use the buffer at all.
std::optional<IncidentKind> refusalOf(const Buffer& buffer, const Plan& plan, size_t step) {
  if (buffer.createdAt > step) return IncidentKind::Wild;
  if (buffer.space == Space::Host) return IncidentKind::HostMemory;
  if (buffer.space == Space::Array) return IncidentKind::ArrayMemory;
  if (!buffer.isAliveAfter(step)) return IncidentKind::Freed;
  if (buffer.size.isZero()) return IncidentKind::Wild;
  const auto& launch = std::get<Launch>(plan.steps[step].operation);
  const bool isElsewhere = isOnDevice(buffer.space) && !buffer.isManaged && buffer.device != launch.device;
  if (isElsewhere && !launch.hasPeerAccess) return IncidentKind::OtherDevice;
  return std::nullopt;
}

void allowStores(CommonObject& common) {
  if (common.backup) return;
  if (common.source.isBorrowed) {
    common.copy = common.source.contents->copy();
    common.source = {&common.copy};
  }
  // Asking for the bytes gives the contents their own, if they had a recording's.
  common.backup = std::make_shared<Backup>(bytesOf(common.source.contents->bytes().size()));
}

}  // namespace

GlobalObjects::GlobalObjects(Execution& execution, CommonObjects& common)
    : execution_(execution), common_(common), smallestStore_(execution.smallestStoreTo(StateSpace::Global)) {}

uint64_t GlobalObjects::addressOf(size_t variable) const {
  // The variables that the scene shows are buffers, and mostly its first. The others come after all buffers.
  const std::vector<Buffer>& buffers = execution_.plan.buffers;
  const std::vector<ptx::Variable>& variables = execution_.plan.module->program->variables;
  for (size_t id = 0, unseen = execution_.plan.module->symbols.size(); id < buffers.size() && unseen > 0; ++id) {
    if (buffers[id].symbol == nullptr) continue;
    if (variable < variables.size() && buffers[id].symbol->variable == &variables[variable])
      return ptx::addressOfMemory(id);
    --unseen;
  }
  return ptx::addressOfMemory(buffers.size() + variable);
}

// Gives the variable that the object is, if any.
const ptx::Variable* GlobalObjects::describe(GlobalObject& object) const {
  const Plan& plan = execution_.plan;
  const ptx::Variable* variable = nullptr;
  Bytes granule(1);
  if (object.index < plan.buffers.size()) {
    const Buffer& buffer = plan.buffers[object.index];
    object.buffer = object.index;
    object.refusal = refusalOf(buffer, plan, execution_.input.step);
    if (buffer.symbol != nullptr) variable = buffer.symbol->variable;
    granule = Bytes(int64_t{1} << std::countr_zero(buffer.type.size().asSize()));
  } else if (ptx::isHeapRegion(object.index + ptx::kFirstMemoryRegion)) {
    describeBlock(object);
    granule = smallestStore_;
  } else {
    variable = &execution_.program.variables[object.index - plan.buffers.size()];
    object.name = sourceNameOf(*variable);
  }
  object.id = ptx::kFirstMemoryRegion + ptx::kMostSharedVariables + object.index;
  object.isReadOnly = variable != nullptr && variable->space == ptx::StateSpace::Constant;
  object.cellShift = static_cast<unsigned>(std::countr_zero(std::min(granule, smallestStore_).asSize()));
  object.logging = execution_.logging.of(object.id);
  return variable;
}

GlobalObject* GlobalObjects::open(uint64_t region) {
  const uint64_t index = region - ptx::kFirstMemoryRegion;
  GlobalObject*& recent = recent_[region % recent_.size()];
  if (const auto found = objects_.find(index); found != objects_.end()) return recent = &found->second;
  const std::scoped_lock lock(common_.mutex);
  const LaunchInput::Source source = ptx::isHeapRegion(region) ? sourceInHeap(region) : execution_.input.memory(index);
  if (source.contents == nullptr) return nullptr;

  GlobalObject& object = objects_[index];
  object.index = index;
  object.size = source.contents->size();
  const ptx::Variable* variable = describe(object);
  const auto [entry, isFirst] = common_.all.try_emplace(index);
  CommonObject& common = entry->second;
  if (isFirst) {
    common.source = source;
    const size_t cells = (object.size.asSize() >> object.cellShift) + 1;
    if (object.logging != Logging::Full) common.cells = CellBits(cells);
    if (object.buffer && execution_.input.keepsDetail && !execution_.logging.isExact) {
      common.readers = ZeroedArray<AccessStamp>(cells);
      common.writers = ZeroedArray<AccessStamp>(cells);
    }
    if (variable != nullptr) relocate(common, *variable);
  }
  object.common = &common;
  object.contents = common.source.contents;
  object.live = BufferBytes::of(*common.source.contents);
  if (object.logging == Logging::Full) object.log = AccessLog(object.size, object.granule());
  if (object.logging == Logging::PerBlock) {
    object.blockLog.emplace(object.size, object.granule());
    withBlockLogs_.push_back(&object);
  }
  return recent = &object;
}

// Gives the addresses in an initializer their values, where nothing has been written over them.
void GlobalObjects::relocate(CommonObject& common, const ptx::Variable& variable) const {
  for (const ptx::Relocation& relocation : variable.relocations) {
    const Bytes at(relocation.at);
    const auto other = execution_.program.findVariable(relocation.target);
    const auto routine = execution_.program.findRoutine(relocation.target);
    if ((!other && !routine) || !common.source.contents->isUnwritten(at, Bytes(8))) continue;
    const uint64_t start = other ? addressOf(*other) : ptx::baseOfRegion(ptx::kFunctionRegion) + routine.value_or(0);
    allowStores(common);
    Contents& contents = *common.source.contents;
    for (const size_t end : {at.asSize(), at.asSize() + 7}) common.backup->keep(BufferBytes::of(contents), end);
    setValueAt(contents.at(at), start + static_cast<uint64_t>(relocation.addend));
    contents.setWritten(at, Bytes(8), true);
    contents.addUncertainty(at, Bytes(8), {.isVarying = true});
  }
}

// Borrowed contents are only in an attempt with one worker, so no other still sees them.
void GlobalObjects::openForStores(GlobalObject& object) {
  const std::scoped_lock lock(common_.mutex);
  CommonObject& common = *object.common;
  allowStores(common);
  common.isStoredTo = true;
  object.backup = common.backup.get();
  object.contents = common.source.contents;
  object.live = BufferBytes::of(*common.source.contents);
}

// Other workers go on without the new flags until they need them, which is right, since their own cells have none set.
void GlobalObjects::addFlags(GlobalObject& object, Uncertainty uncertainty) {
  const std::scoped_lock lock(common_.mutex);
  Contents& contents = *object.common->source.contents;
  contents.addUncertainty(Bytes(0), Bytes(0), uncertainty);
  object.live = BufferBytes::of(contents);
}

void GlobalObjects::forgetAll() {
  recent_ = {};
  withBlockLogs_.clear();
  objects_.clear();
}

void GlobalObjects::endBlock() {
  for (GlobalObject* object : withBlockLogs_) {
    if (object->blockLog && !object->blockLog->endBlock(object->common->cells, execution_.hasCompany))
      execution_.lookCloser(*object, Logging::Full);
  }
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
