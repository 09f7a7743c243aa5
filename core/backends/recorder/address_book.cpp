#include "core/backends/recorder/address_book.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr Bytes kWideRange{int64_t{1} << 32};
constexpr Address kWithinRange = 0x8B3C'0000;
constexpr Address kFirstHandle = protocol::kFirstDeviceAddress + 0x10'0000'0000 + kWithinRange;
constexpr Address kFirstTexture = protocol::kFirstDeviceAddress + 0x20'0000'0000 + kWithinRange;
constexpr Address kFirstRange = protocol::kFirstDeviceAddress + 0x100'0000'0000;
constexpr Address kHandleStep = 16;
// A loop may allocate very many buffers. From here on they get narrow margins, so that the addresses last.
constexpr Address kFirstNarrowRange = kFirstRange + 0x1000'0000'0000;
constexpr Bytes kNarrowMargin{16 << 20};

}  // namespace

void Memory::learnFrom(const HostObject& holder, const CallStack& stack) {
  if (!hasMainsName) path = holder.path;
  hasMainsName = hasMainsName || !holder.frame || *holder.frame + 1 == stack.frames().size();
  if (!element && holder.type->form == HostType::Form::Pointer) {
    hostType = holder.type->inner;
    element = elementOf(hostType);
  }
  if (element && hasMainsName) namingTries = 0;
}

Address AddressBook::placeOnDevice(BufferId id, Bytes size) {
  const Address start = ranges_.empty() ? kFirstRange : ranges_.back().end;
  const bool isWide = start < kFirstNarrowRange;
  const Bytes lead = isWide ? Bytes(kWithinRange) : kNarrowMargin;
  const Address end = start + roundUp(lead + size + kNarrowMargin, isWide ? kWideRange : kNarrowMargin).asSize();
  if (end > protocol::kDeviceAddressEnd) throw InputError(tr("limit.addresses"));
  ranges_.push_back({id, start + lead.asSize(), end});
  return ranges_.back().address;
}

Address AddressBook::handleOf(TextureId id) { return kFirstTexture + id * kHandleStep; }
Address AddressBook::otherHandle(size_t number) { return kFirstHandle + number * kHandleStep; }

std::optional<Pointer> AddressBook::onDevice(Address address) const {
  if (address < kFirstReservable) return std::nullopt;
  if (const auto next = lent_.upper_bound(address); next != lent_.begin() && address <= std::prev(next)->second.end) {
    const Range& lent = std::prev(next)->second;
    return Pointer{lent.id, Bytes(static_cast<int64_t>(address - lent.address))};
  }
  if (address < kFirstRange) return std::nullopt;
  const auto range = std::ranges::upper_bound(ranges_, address, {}, &Range::end);
  if (range == ranges_.end()) return std::nullopt;
  return Pointer{range->id, Bytes(static_cast<int64_t>(address - range->address)), false,
                 !memories[range->id].placeholder.starts_with("_b")};
}

std::optional<TextureId> AddressBook::textureAt(Address handle) const {
  const uint64_t id = (handle - kFirstTexture) / kHandleStep;
  return id < textures.size() && handleOf(id) == handle && !textures[id].isDestroyed ? std::optional(id) : std::nullopt;
}

std::optional<Pointer> AddressBook::find(const std::map<Address, BufferId>& starts, Address address, const Plan& plan) {
  const auto next = starts.upper_bound(address);
  if (next == starts.begin()) return std::nullopt;
  const auto [start, id] = *std::prev(next);
  if (address - start > plan.buffers[id].size.asSize()) return std::nullopt;
  return Pointer{id, Bytes(static_cast<int64_t>(address - start))};
}

std::string AddressBook::textOf(const Pointer& pointer) const {
  std::string name = pointer.buffer ? memories[*pointer.buffer].placeholder : "NULL";
  if (pointer.isAddressOfPointer) return "&" + name;
  if (pointer.isSymbolAddress) name = "cudaGetSymbolAddress(" + name + ")";
  if (pointer.offset.isZero()) return name;
  return "(char*)" + name + (pointer.offset < Bytes(0) ? " - " : " + ") +
         std::to_string(std::abs(pointer.offset.count));
}

}  // namespace pitchlab
