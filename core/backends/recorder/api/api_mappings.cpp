// The driver's virtual memory. Mapped addresses become a buffer when cuMemSetAccess opens them, and lead nowhere
// before. A buffer has its own bytes and a fixed size, so what would share those or grow it is not modelled.
#include <algorithm>

#include "core/backends/recorder/api/flags.hpp"
#include "core/base/present.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr uint64_t kGranularity = 2 << 20;

using Spans = VirtualMemory::Spans;

bool isWholePages(uint64_t size) { return size > 0 && size % kGranularity == 0; }

bool meetsAny(const Spans& spans, Address start, uint64_t size) {
  const auto next = spans.lower_bound(start + size);
  return next != spans.begin() && std::prev(next)->first + std::prev(next)->second > start;
}

// Whether whole spans cover just these addresses.
bool isMadeOf(const Spans& spans, Address start, uint64_t size) {
  Address at = start;
  while (at - start < size && spans.contains(at)) at += spans.at(at);
  return size > 0 && at - start == size;
}

// Its start, or 0 if no one reservation has all these addresses.
Address reservationOf(const VirtualMemory& memory, Address start, uint64_t size) {
  const auto next = memory.reserved.upper_bound(start);
  if (next == memory.reserved.begin()) return 0;
  const auto [first, length] = *std::prev(next);
  return size <= length && start - first <= length - size ? first : 0;
}

uint64_t reserveAddresses(ApiCall& call) {
  VirtualMemory& memory = call.state.virtualMemory;
  const uint64_t size = call.argument(1);
  const uint64_t alignment = std::max(call.argument(2), kGranularity);
  requireFlagsAmong(call, 4, 0);
  if (!isWholePages(size) || !std::has_single_bit(alignment)) return cudaErrorInvalidValue;
  const uint64_t room = AddressBook::kReservableEnd - memory.end;
  if (size > room / 2 || alignment > room / 4) return cudaErrorMemoryAllocation;
  // The gap keeps an overrun out of the next reservation.
  const Address start = (memory.end + kGranularity + alignment - 1) / alignment * alignment;
  call.give(call.argument(0), start);
  memory.reserved[start] = size;
  memory.end = start + size;
  return cudaSuccess;
}

uint64_t freeAddresses(ApiCall& call) {
  VirtualMemory& memory = call.state.virtualMemory;
  const auto found = memory.reserved.find(call.argument(0));
  if (found == memory.reserved.end() || found->second != call.argument(1) ||
      meetsAny(memory.mapped, found->first, found->second))
    return cudaErrorInvalidValue;
  memory.reserved.erase(found);
  return cudaSuccess;
}

void requireDeviceMemory(ApiCall& call, Address address) {
  const auto properties = call.read<CUmemAllocationProp>(address);
  if (properties.type != CU_MEM_ALLOCATION_TYPE_PINNED) throw Refusal(cudaErrorInvalidValue);
  if (properties.location.type != CU_MEM_LOCATION_TYPE_DEVICE) call.stopAsNotModelled("CU_MEM_LOCATION_TYPE_HOST");
  requireDevice(call, properties.location.id);
}

uint64_t createMemory(ApiCall& call) {
  requireFlagsAmong(call, 3, 0);
  requireDeviceMemory(call, call.argument(2));
  if (!isWholePages(call.argument(1))) return cudaErrorInvalidValue;
  if (call.argument(1) > totalDeviceMemory()) return cudaErrorMemoryAllocation;
  const Address handle = call.newHandle();
  call.state.virtualMemory.created[handle] = {call.argument(1)};
  return call.give(call.argument(0), handle);
}

uint64_t mapMemory(ApiCall& call) {
  VirtualMemory& memory = call.state.virtualMemory;
  const Address start = call.argument(0);
  const uint64_t size = call.argument(1);
  const auto physical = memory.created.find(call.argument(3));
  if (physical == memory.created.end() || start % kGranularity != 0 || !isWholePages(size) ||
      reservationOf(memory, start, size) == 0 || meetsAny(memory.mapped, start, size))
    return cudaErrorInvalidValue;
  if (size != physical->second.size || call.argument(2) != 0) return cudaErrorNotSupported;
  if (std::exchange(physical->second.wasMapped, true)) call.stopAsNotModelled(tr("record.mapped_twice"));
  memory.mapped[start] = size;
  return cudaSuccess;
}

uint64_t openMemory(ApiCall& call) {
  VirtualMemory& memory = call.state.virtualMemory;
  const Address start = call.argument(0);
  const uint64_t size = call.argument(1);
  if (!isMadeOf(memory.mapped, start, size) || call.argument(3) == 0) return cudaErrorInvalidValue;
  for (uint64_t i = 0; i < call.argument(3); ++i) {
    const auto access = call.read<CUmemAccessDesc>(call.argument(2) + i * sizeof(CUmemAccessDesc));
    requireDevice(call, access.location.id);
    if (access.flags != CU_MEM_ACCESS_FLAGS_PROT_READWRITE || access.location.id != call.device())
      call.stopAsNotModelled(tr("record.other_access"));
  }
  if (isMadeOf(memory.opened, start, size)) return cudaSuccess;
  if (meetsAny(memory.opened, start - 1, size + 2)) call.stopAsNotModelled(tr("record.mapping_grows"));

  Memory described{.address = start, .placeholder = {}};
  if (const auto holder = holderOf(call.stack, start, Bytes(1))) described.learnFrom(*holder, call.stack);
  StepDraft draft(CallId::CuMemAlloc);
  draft.recorded = {call.stack.line(), call.name};
  allocateAt(call, std::move(draft), described, Bytes(static_cast<int64_t>(size)));
  memory.opened[start] = size;
  return cudaSuccess;
}

uint64_t unmapMemory(ApiCall& call) {
  VirtualMemory& memory = call.state.virtualMemory;
  const Address start = call.argument(0);
  const Address end = start + call.argument(1);
  if (!isMadeOf(memory.mapped, start, end - start)) return cudaErrorInvalidValue;
  for (const auto& [first, size] : Spans(memory.opened)) {
    if (first >= end || first + size <= start) continue;
    if (first < start || first + size > end) call.stopAsNotModelled(tr("record.mapping_grows"));
    StepDraft draft(CallId::CuMemFree);
    draft.set("dptr", call.session.addresses.textOf(present(call.session.addresses.onDevice(first))));
    draft.recorded = {call.stack.line(), call.name};
    submit(call, std::move(draft));
    memory.opened.erase(first);
  }
  memory.mapped.erase(memory.mapped.lower_bound(start), memory.mapped.lower_bound(end));
  return cudaSuccess;
}

}  // namespace

BufferId allocateAt(ApiCall& call, StepDraft draft, Memory memory, Bytes size) {
  AddressBook& addresses = call.session.addresses;
  memory.placeholder = placeholder('b', call.session.claimNumber());
  memory.isFreed = false;
  draft.set("name", memory.placeholder);
  draft.set("type", ElementType().name());
  draft.set(draft.plain.call->find(Slot{Role::Width})->path, std::to_string(size.count));
  submit(call, std::move(draft));
  addresses.lend(memory.address, size, addresses.memories.size());
  addresses.memories.push_back(std::move(memory));
  return addresses.memories.size() - 1;
}

std::vector<ApiFunction> mappingFunctions() {
  using enum Needs;
  return {
      {"cuMemGetAllocationGranularity", Driver,
       [](ApiCall& call) {
         requireDeviceMemory(call, call.argument(1));
         return call.give(call.argument(0), kGranularity);
       }},
      {"cuMemAddressReserve", Driver, reserveAddresses},
      {"cuMemAddressFree", Driver, freeAddresses},
      {"cuMemCreate", Driver, createMemory},
      {"cuMemRelease", Driver,
       [](ApiCall& call) -> uint64_t {
         return call.state.virtualMemory.created.erase(call.argument(0)) > 0 ? cudaSuccess : cudaErrorInvalidValue;
       }},
      {"cuMemMap", Driver, mapMemory},
      {"cuMemSetAccess", Driver, openMemory},
      {"cuMemUnmap", Driver, unmapMemory},
  };
}

}  // namespace pitchlab
