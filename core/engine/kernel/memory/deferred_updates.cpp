#include "core/engine/kernel/memory/deferred_updates.hpp"

namespace pitchlab {
namespace {

constexpr size_t kRecentCells = 1 << 14;

// Sums, extremes and bit operations of integers: updating with two operands in turn is updating with their update.
bool isAssociative(const ptx::AtomicOperation& operation) {
  constexpr uint8_t kLastAssociativeFamily = 8;
  return operation.family <= kLastAssociativeFamily;
}

}  // namespace

void DeferredUpdates::add(const WarpAccess& access, const GlobalObject& object) {
  const WarpInstruction& issued = access.issued;
  const ptx::AtomicOperation& operation = *issued.instruction.atomic;
  const Register& operands = issued.in(0);
  const bool isUndefined = (operands.marks.anyOf(access.lanes) & ptx::kUndefined) != 0;
  if (isUndefined || issued.warp.onUndefinedPath != 0 || list_->size() > most_)
    execution_.lookCloser(object, Logging::Full);
  recent_.resize(kRecentCells);
  const bool joins = isAssociative(operation);
  const int sizeShift = std::countr_zero(access.valueSize);
  forEachLane(access.lanes, [&](size_t lane) {
    const uint64_t offset = access.place.offsets[lane];
    const MarkedValue operand{operands.get(lane, operation.type.isWide()), operands.marks.lanes[lane]};
    uint32_t& at = recent_[((offset >> sizeShift) + object.index * 1021) % kRecentCells];
    if (joins && at < list_->size() && (*list_)[at].offset == offset && (*list_)[at].object == object.index) {
      MarkedValue& joined = (*list_)[at].operand;
      joined = {operation.update(joined.bits, operand.bits, 0), static_cast<Marks>(joined.marks | operand.marks)};
      return;
    }
    at = static_cast<uint32_t>(list_->size());
    list_->push_back({object.index, offset, &operation, operand, {execution_.block, issued.thread(lane)}});
  });
}

void DeferredUpdates::carryOut(const std::vector<List>& lists) {
  // The first thread that came to each cell with an operation whose order matters.
  std::map<std::pair<size_t, uint64_t>, ThreadId> firstComers;
  for (const List& list : lists) {
    for (const Update& update : list) {
      GlobalObject& object = *objects_.in(ptx::kFirstMemoryRegion + update.object);
      const auto size = static_cast<size_t>(update.operation->type.bytes());
      if ((~object.live.flagsAt(BufferBytes::Written, update.offset) & BufferBytes::maskOf(size)) != 0)
        execution_.lookCloser(object, Logging::Full);
      objects_.prepareStore(object, update.offset, size);
      withValueOfSize(size, [&]<class Value>(Value /*zero*/) {
        uint8_t* cell = object.live.bytes + update.offset;
        setValueAt(cell, static_cast<Value>(update.operation->update(valueAt<Value>(cell), update.operand.bits, 0)));
      });

      Uncertainty added{(update.operand.marks & ptx::kApproximate) != 0,
                        (update.operand.marks & (ptx::kVarying | ptx::kAddress)) != 0};
      if (update.operation->family == ptx::AtomicOperation::kOrderMatters) {
        const auto first = firstComers.try_emplace({update.object, update.offset}, update.thread).first;
        added.isVarying = added.isVarying || first->second != update.thread;
      }
      objects_.prepareUncertainty(object, added);
      if (added.isApproximate) object.live.setFlags(BufferBytes::Approximate, update.offset, size, true, false);
      if (added.isVarying) object.live.setFlags(BufferBytes::Varying, update.offset, size, true, false);
      CellBits::forEachLine(update.offset >> object.cellShift, size >> object.cellShift, true,
                            [&](size_t line, uint64_t bits) { object.common->cells.enter(line, bits, false); });
    }
  }
}

}  // namespace pitchlab
