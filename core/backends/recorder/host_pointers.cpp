// Which buffer an address of the program means.
#include <algorithm>

#include "core/backends/recorder/copied_owners.hpp"
#include "core/backends/recorder/host_bytes.hpp"
#include "core/backends/recorder/host_memory.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

using protocol::Verb;

// With its values, unless some are missing or are pointers. Those follow as writes.
BufferId adopt(Session& session, CallStack& stack, Memory memory, Bytes size, int line, bool isDeclared) {
  if (size > limits::kBuffer) throw InputError(tr("limit.buffer", excerpt(memory.path), size));
  memory.placeholder = placeholder('b', session.claimNumber());
  memory.isInProgram = true;
  HostChanges changes = hostChangesIn(session, memory, Contents(size), Bytes(0), size);
  StepDraft draft(CallId::Malloc);
  draft.set("name", memory.placeholder);
  draft.set("type", "unsigned char");
  draft.set("shape.0", std::to_string(size.count));
  draft.recorded.line = line > 0 ? line : stack.line();
  draft.recorded.call = "host";
  draft.recorded.isDeclared = isDeclared;
  const bool isWhole = changes.runs.size() == 1 && changes.runs[0].width == size &&
                       pointersIn(session, memory, Bytes(0), changes.bytes).empty();
  if (isWhole) draft.plain.values = Values::packed(std::move(changes.bytes), Scalar::UnsignedChar);
  session.add(std::move(draft));
  session.addresses.memories.push_back(std::move(memory));
  return session.addresses.memories.size() - 1;
}

// The program's runtime knows each block of the heap. One that was freed becomes a buffer too, so that its use shows.
std::optional<Pointer> inHeap(Session& session, CallStack& stack, Address address, const PointerUse& use) {
  AddressBook& addresses = session.addresses;
  const auto known = AddressBook::find(addresses.heap, address, session.plan());
  if (known && addresses.memories[known->buffer.value_or(0)].isWatched) return known;
  const protocol::Block block = session.program.ask(Verb::Watch, address);
  if (block.address == 0) return std::nullopt;
  const Bytes size(static_cast<int64_t>(block.size));
  if (known && block.isFreed != 0 && addresses.memories[known->buffer.value_or(0)].address == block.address)
    return known;
  Memory memory{.address = block.address, .placeholder = {}};
  memory.isWatched = block.isFreed == 0;
  const auto holder = holderOf(stack, block.address, size);
  if (holder) memory.learnFrom(*holder, stack);
  const BufferId id = adopt(session, stack, std::move(memory), size, holder ? holder->variable->line : 0, false);
  addresses.heap.erase(addresses.heap.lower_bound(block.address),
                       addresses.heap.upper_bound(block.address + block.size));
  addresses.heap[block.address] = id;
  if (block.isFreed != 0) {
    StepDraft freeing(CallId::Free);
    freeing.set("ptr", addresses.memories[id].placeholder);
    freeing.recorded.line = stack.line();
    freeing.recorded.owner = copiedOwnerThatFreed(session, stack, block);
    addresses.memories[id].isFreed = true;
    session.add(std::move(freeing));
  } else if (use.isArgument) {
    takeHostWrites(session, stack, id, Bytes(0), size);
  }
  return Pointer{id, Bytes(static_cast<int64_t>(address - block.address))};
}

// Memory whose bounds nothing tells is taken to be just what the call needs.
Pointer inVariable(Session& session, CallStack& stack, Address address, const PointerUse& use) {
  Memory memory{.address = address, .placeholder = {}, .namingTries = 0};
  Bytes size = std::min(use.reach, limits::kBuffer);
  int line = 0;
  if (const auto object = stack.objectAt(address, use.reach.count)) {
    memory = {object->address,         {}, object->path, {}, 0, object->type, elementOf(object->type),
              stack.extentsOf(*object)};
    size = Bytes(stack.sizeOf(*object));
    line = object->variable->line;
  } else if (size = Bytes(std::ssize(session.program.read(address, size.asSize()))); size.isZero()) {
    // A wild pointer.
    return {std::nullopt, Bytes(1)};
  }
  const Bytes offset(static_cast<int64_t>(address - memory.address));
  const std::tuple key(memory.address, size.count, memory.hostType);
  if (const auto known = session.addresses.variables.find(key); known != session.addresses.variables.end())
    return {known->second, offset};
  const BufferId id = session.addresses.variables[key] = adopt(session, stack, std::move(memory), size, line, true);
  if (use.isArgument) takeHostWrites(session, stack, id, Bytes(0), size);
  return {id, offset};
}

// A pointer's own bytes are copied on purpose too, into a struct or a table on the device.
bool isAddressOfPointer(Session& session, CallStack& stack, Address address, const PointerUse& use) {
  const Address target = session.program.peek(address).value_or(0);
  const bool leadsToDevice = session.addresses.onDevice(target).has_value();
  if (!use.isArgument || target == 0) return false;
  const auto object = stack.objectAt(address, 1);
  const bool isWholeVariable =
      object && object->address == address && object->type->size == 8 &&
      (object->type->form == HostType::Form::Pointer || (leadsToDevice && object->type->isInteger()));
  const bool isKernelArgument = use.expectsDevice && use.reach == Bytes(1);
  if (use.expectsDevice && leadsToDevice) return isWholeVariable || !isKernelArgument;
  if (!object) return false;
  const protocol::Block block = session.program.ask(Verb::Find, target);
  const bool fitsTarget = block.address == target && block.size == use.reach.asSize();
  if (isWholeVariable) return use.reach != Bytes(8) || fitsTarget;
  // A few numbers fit inside the std::vector that was passed for them.
  const Address end = address + use.reach.asSize();
  const Address objectEnd = object->address + static_cast<uint64_t>(stack.sizeOf(*object));
  if (end == objectEnd || (end < objectEnd && (!fitsTarget || use.reach == Bytes(8)))) return false;
  const auto holder =
      stack.findHolder([&](const HostObject& each, uint64_t /*value*/) { return each.address == address; });
  return holder && holder->stride == 0 && holder->type->form == HostType::Form::Pointer;
}

}  // namespace

// One that points to the start, and has a type, is the better witness.
std::optional<HostObject> holderOf(CallStack& stack, Address start, Bytes size) {
  const auto isTyped = [](const HostObject& holder) {
    return holder.type->inner != nullptr && holder.type->inner->size > 0;
  };
  auto holder =
      stack.findHolder([&](const HostObject& each, uint64_t value) { return value == start && isTyped(each); });
  return holder ? holder : stack.findHolder([&](const HostObject& /*each*/, uint64_t value) {
    return value - start < size.asSize();
  });
}

std::optional<Pointer> knownPointerAt(Session& session, Address address) {
  const Plan& plan = session.plan();
  const auto pointer = session.addresses.onDevice(address);
  return pointer ? pointer : AddressBook::find(session.addresses.pinned, address, plan);
}

const Buffer* knownBufferAt(Session& session, Address address) {
  const auto pointer = knownPointerAt(session, address);
  return pointer ? &session.plan().buffers[pointer->buffer.value_or(0)] : nullptr;
}

Pointer pointerAt(Session& session, CallStack& stack, Address address, const PointerUse& use) {
  if (address == 0) return {};
  // In turn: memory that CUDA made, a symbol, the address of a pointer, the heap, and any other variable.
  std::optional<Pointer> pointer = knownPointerAt(session, address);
  if (!pointer) pointer = AddressBook::find(session.addresses.symbolStandIns, address, session.plan());
  // The next symbol or variable may begin where a stand-in ends.
  if (pointer && !pointer->isSymbolAddress && session.plan().buffers[pointer->buffer.value_or(0)].symbol != nullptr &&
      pointer->offset == session.plan().buffers[pointer->buffer.value_or(0)].size)
    pointer.reset();
  if (!pointer && isAddressOfPointer(session, stack, address, use)) {
    const Pointer meant =
        pointerAt(session, stack, session.program.peek(address).value_or(0), {use.reach, false, false});
    if (meant.buffer) return {meant.buffer, {}, true};
  }
  if (!pointer) pointer = inHeap(session, stack, address, use);
  if (!pointer) return inVariable(session, stack, address, use);
  // A later call may show a better name.
  Memory& memory = session.addresses.memories[pointer->buffer.value_or(0)];
  if (use.isArgument && memory.namingTries > 0) {
    --memory.namingTries;
    if (const auto holder = holderOf(stack, memory.address, Bytes(1))) memory.learnFrom(*holder, stack);
  }
  return *pointer;
}

int64_t separateRowsBehind(Session& session, CallStack& stack, BufferId id) {
  const Memory& memory = session.addresses.memories[id];
  const Bytes size = session.plan().buffers[id].size;
  const auto blockBehind = [&](Address holder) {
    const Address start = session.program.peek(holder).value_or(0);
    const protocol::Block block = session.program.ask(Verb::Find, start);
    return block.address == start ? block.size : 0;
  };
  const auto row = stack.findHolder(
      [&](const HostObject& each, uint64_t value) { return value == memory.address && each.followers > 0; });
  if (row && blockBehind(row->address + static_cast<uint64_t>(row->stride)) == size.asSize()) return row->followers + 1;
  // Or it is the table itself, of pointers or of vectors.
  const int64_t entry = memory.hostType != nullptr ? withoutExtents(*memory.hostType).size : 0;
  const bool isTable = entry >= 8 && size >= Bytes(entry) * 2 && blockBehind(memory.address) > 0 &&
                       blockBehind(memory.address) == blockBehind(memory.address + static_cast<uint64_t>(entry));
  return isTable ? size / Bytes(entry) : 0;
}

}  // namespace pitchlab
