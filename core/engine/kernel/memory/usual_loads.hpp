#pragma once

#include "core/engine/kernel/memory/kernel_memory.hpp"

namespace pitchlab {

// Most of a large launch's accesses are loads by a whole warp, of which each octet takes neighbouring cells or one
// cell, from an object with light logging. This does such a load at a third of the cost, if no check would have
// anything to say of it. Otherwise it leaves the load to KernelMemory, so it finds no mistake and words no rule of its
// own.
class UsualLoad {
 public:
  static bool tryLoad(Execution& execution, KernelMemory& memory, const WarpInstruction& issued) {
    const Instruction& instruction = issued.instruction;
    const bool isPlain = instruction.count == 1 && instruction.scope == ptx::Scope::None && !instruction.isVolatile;
    if (!isPlain || issued.lanes != ptx::kAllLanes || execution.logging.isExact || !hasOnlyPointers(issued.address()))
      return false;
    const int bits = instruction.type.bits;
    if (bits == 32) return tryLoad<uint32_t>(execution, memory, issued);
    if (bits == 64) return tryLoad<uint64_t>(execution, memory, issued);
    return bits == 8 && instruction.type.kind != 's' && tryLoad<uint8_t>(execution, memory, issued);
  }

 private:
  static constexpr size_t kOctets = kWarpSize / kOctet;

  static bool hasOnlyPointers(const Register& addresses) {
    const auto words = std::bit_cast<std::array<uint64_t, 4>>(addresses.marks.lanes);
    constexpr uint64_t kWanted = 0x0101010101010101U * ptx::kAddress;
    return words[0] == kWanted && words[1] == kWanted && words[2] == kWanted && words[3] == kWanted;
  }

  template <class Value>
  static bool tryLoad(Execution& execution, KernelMemory& memory, const WarpInstruction& issued) {
    const Instruction& instruction = issued.instruction;
    UsualLoad load;
    const bool hasOctets = instruction.hasNarrowAddress
                               ? load.findOctets<uint32_t>(issued.address().narrow, sizeof(Value))
                               : load.findOctets<uint64_t>(issued.address().wide, sizeof(Value));
    if (!hasOctets) return false;
    const uint64_t first = load.starts_[0] + instruction.offset;
    if (instruction.space == StateSpace::Shared) {
      std::vector<Scratch>& arrays = memory.scratch().sharedArrays();
      const size_t segment = ptx::SharedSegments::segmentOf(static_cast<uint32_t>(first));
      return segment < arrays.size() &&
             load.placeIn(arrays[segment], ptx::SharedSegments::start(segment) - instruction.offset, sizeof(Value)) &&
             load.fromShared<Value>(execution, arrays[segment], issued.out(0));
    }
    const uint64_t region = ptx::regionOf(first);
    const bool mayBeGlobal = instruction.space != StateSpace::Local && instruction.space != StateSpace::Parameter;
    GlobalObject* object =
        mayBeGlobal && region >= ptx::kFirstMemoryRegion ? memory.global().objects().in(region) : nullptr;
    return object != nullptr && issued.warp.inCorner == 0 &&
           load.placeIn(*object, ptx::middleOfRegion(region) - instruction.offset, sizeof(Value)) &&
           load.fromGlobal<Value>(execution, *object, issued);
  }

  template <class Address>
  bool findOctets(const Lanes<Address>& addresses, Address size) {
    const Address step = addresses[1] - addresses[0];
    isRepeated_ = step == 0;
    if (!(isRepeated_ ? hasOctetsOf<Address>(addresses, 0) : hasOctetsOf(addresses, size))) return false;
    bytes_ = isRepeated_ ? size : kOctet * size;
    for (size_t i = 0; i < kOctets; ++i) starts_[i] = addresses[i * kOctet];
    return true;
  }

  // Turns the addresses into offsets, and gives whether all are aligned and inside.
  bool placeIn(const MemoryObject& object, uint64_t base, uint64_t size) {
    uint64_t anyBits = 0;
    uint64_t anySpare = 0;
    for (uint64_t& start : starts_) {
      start -= base;
      anyBits |= start;
      anySpare |= object.size.asSize() - bytes_ - start;
    }
    return object.logging == Logging::Light && (anyBits | anySpare) >> 62U == 0 && (anyBits & (size - 1)) == 0;
  }

  template <class Value>
  bool fromShared(const Execution& execution, const Scratch& array, Register& out) const {
    if (array.wayAfter != execution.clock.barrier || array.way != SeparationCheck::kPlain) return false;
    const Marks marks = array.marks[starts_[0]];
    const uint64_t wanted = uint64_t{0x0101010101010101U} * marks;
    uint64_t differences = marks & ptx::kUndefined;
    for (const uint64_t start : starts_) {
      const uint8_t* own = array.marks.data() + start;
      if (isRepeated_) {
        differences |= static_cast<Value>(valueAt<Value>(own) ^ wanted);
      } else {
        for (size_t word = 0; word < sizeof(Value); ++word) differences |= valueAt<uint64_t>(own + 8 * word) ^ wanted;
      }
    }
    if (differences != 0) return false;
    move<Value>(array.bytes.data(), marks | ptx::kLoaded, out);
    return true;
  }

  template <class Value>
  bool fromGlobal(const Execution& execution, GlobalObject& object, const WarpInstruction& issued) const {
    // The checks have seen a first read, and want no record of who made the others.
    if (!object.use.firstRead || object.way != SeparationCheck::kPlain || object.refusal ||
        object.common->readers.data() != nullptr)
      return false;
    const int written = flagIn(object.live, BufferBytes::Written);
    const int approximate = flagIn(object.live, BufferBytes::Approximate);
    if (written != 1 || approximate < 0 || flagIn(object.live, BufferBytes::Varying) != 0) return false;

    const unsigned shift = object.cellShift;
    const size_t cells = ((bytes_ - 1) >> shift) + 1;
    const bool hasCompany = execution.hasCompany;
    bool isApart = true;
    for (const uint64_t start : starts_) {
      CellBits::forEachLine(start >> shift, cells, false, [&](size_t line, uint64_t bits) {
        isApart &= object.common->cells.enter(line, bits, hasCompany);
      });
    }
    if (!isApart) return false;
    object.lowerBound = std::min(object.lowerBound, std::ranges::min(starts_));
    object.upperBound = std::max(object.upperBound, std::ranges::max(starts_) + bytes_);
    move<Value>(object.live.bytes, ptx::kLoaded | (approximate != 0 ? ptx::kApproximate : 0), issued.out(0));
    return true;
  }

  // 1 if all bytes have the flag, 0 if none has, and else -1.
  int flagIn(const BufferBytes& live, BufferBytes::Flag flag) const {
    if (live.flags[flag] == nullptr) return 0;
    const size_t piece = std::min(bytes_, BufferBytes::kMostAtOnce);
    uint64_t any = 0;
    uint64_t all = ~uint64_t{0};
    for (const uint64_t start : starts_) {
      const uint64_t first = live.flagsAt(flag, start);
      const uint64_t last = bytes_ > piece ? live.flagsAt(flag, start + piece) : first;
      any |= first | last;
      all &= first & last;
    }
    if ((~all & BufferBytes::maskOf(piece)) == 0) return 1;
    return (any & BufferBytes::maskOf(piece)) == 0 ? 0 : -1;
  }

  template <class Value>
  void move(const uint8_t* memory, Marks marks, Register& out) const {
    for (size_t i = 0; i < kOctets; ++i)
      loadOctet<Value>(memory + starts_[i], isRepeated_, &lanesFor<Value>(out)[i * kOctet]);
    out.marks.set(ptx::kAllLanes, marks);
  }

  // Of each octet's first lane.
  std::array<uint64_t, kOctets> starts_{};
  // That an octet takes.
  size_t bytes_ = 0;
  bool isRepeated_ = false;
};

}  // namespace pitchlab
