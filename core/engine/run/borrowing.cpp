#include "core/engine/run/borrowing.hpp"

namespace pitchlab {
namespace {

constexpr Bytes kSmallestBorrower{1 << 20};

bool coversAll(const Region& region, const Contents& contents) {
  return contents.size() >= kSmallestBorrower && region.offset.isZero() && region.rowCount() == 1 &&
         region.width == contents.size();
}

bool borrowValues(const SharedList<uint8_t>& values, const Region& region, Contents& contents) {
  if (!coversAll(region, contents) || values.items().size() != contents.size().asSize()) return false;
  // The pointer keeps the list alive.
  contents.borrow({values.items().data(), [values](const uint8_t* /*bytes*/) {}});
  contents.setWritten(Bytes(0), contents.size(), true);
  return true;
}

bool borrowCopy(const Transfer& copy, ModelStep& step) {
  if (!copy.from.buffer || !copy.to.buffer) return false;
  const Contents& source = step.memory[*copy.from.buffer];
  Contents& destination = step.memory[*copy.to.buffer];
  if (!source.isBorrowed() || !coversAll(copy.from.region, source) || !coversAll(copy.to.region, destination) ||
      source.mayBeUncertain() || !source.isWritten(Bytes(0), source.size()))
    return false;
  destination.borrowLike(source);
  destination.setWritten(Bytes(0), destination.size(), true);
  step.hasCopiedDefinedBytes = true;
  return true;
}

}  // namespace

bool runByBorrowing(ModelStep& step) {
  if (step.planned.verdict.problem || step.limit.count != kLargest) return false;
  if (const auto* allocation = step.planned.as<Allocation>()) {
    const Buffer& made = step.plan.buffers[allocation->buffer];
    const Values& values = made.values;
    return values.form == Values::Form::Packed && values.packedAs == made.type.scalar &&
           values.omitted.items().empty() &&
           borrowValues(values.bytes, {Bytes(0), made.size}, step.memory[allocation->buffer]);
  }
  if (const auto* fill = step.planned.as<Fill>()) {
    return fill->to.buffer && fill->addresses.empty() && fill->omitted.items().empty() &&
           borrowValues(fill->pattern, fill->to.region, step.memory[*fill->to.buffer]);
  }
  const auto* copy = step.planned.as<Transfer>();
  return copy != nullptr && borrowCopy(*copy, step);
}

}  // namespace pitchlab
