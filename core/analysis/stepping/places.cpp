#include "core/analysis/stepping/places.hpp"

#include <bit>

#include "core/analysis/account/launch_account.hpp"
#include "core/base/text.hpp"

namespace pitchlab {

std::string numberText(Scalar scalar, EventValue value, Radix radix) {
  if (!value.isDefined) return tr("inside.undefined");
  const auto bytes = std::bit_cast<std::array<uint8_t, 8>>(value.bits);
  return (radix == Radix::Hex ? "0x" : "") + scalarText(scalar, bytes.data(), radix);
}

std::string Places::nameOf(EventPlace place, Bytes size) const {
  if (place.isShared) return block.arrays[place.object].cellName(place.offset, size);
  const Buffer& buffer = subject.plan().buffers[place.object];
  const auto pane = std::ranges::find(subject.panes, std::optional(place.object), &Pane::buffer);
  const Layout& layout = pane != subject.panes.end() ? pane->layout : buffer.layout;
  std::string name = kernelCellName(subject.plan(), place.object, layout, place.offset);
  const Bytes inCell = place.offset < Bytes(0) ? Bytes(0) : place.offset % layout.pitch % buffer.type.size();
  if (buffer.type.channels == 1 || size >= buffer.type.size()) return name;
  return name + "." + std::string_view("xyzw").at(static_cast<size_t>(inCell / sizeOf(buffer.type.scalar)));
}

bool Places::isOutside(const MemoryEvent& event) const {
  return !event.region().fitsIn(event.isShared ? block.arrays[event.buffer].size
                                               : subject.plan().buffers[event.buffer].size);
}

std::pair<EventPlace, Scalar> Places::numberAt(EventPlace place) const {
  if (place.isShared) {
    const ptx::SourcePart part = ptx::partAt(*block.arrays[place.object].type, place.offset);
    // Padding between two members is no number, and counts as bytes.
    const bool isPadding = part.type->form == ptx::SourceType::Form::Struct;
    return {{true, place.object, isPadding ? place.offset : part.offset}, part.type->scalar};
  }
  const Scalar scalar = subject.plan().buffers[place.object].type.scalar;
  return {{false, place.object, place.offset - place.offset % sizeOf(scalar)}, scalar};
}

std::string Places::withValue(const MemoryEvent& event) const {
  std::string name = nameOf(event.place(), Bytes(event.size));
  const bool hasValue = event.isShared || subject.plan().buffers[event.buffer].space != Space::Array;
  if (isOutside(event) || !hasValue || event.size > 8) return name;
  const Scalar scalar = numberAt(event.place()).second;
  if (sizeOf(scalar) == Bytes(event.size)) return name + " = " + numberText(scalar, event.value(), radix);
  // The access has another type than the memory, so only its bits are known.
  const Scalar bits = findScalar(ScalarForm::Unsigned, Bytes(event.size)).value_or(Scalar::UnsignedLongLong);
  return name + " = " + numberText(bits, event.value(), Radix::Hex);
}

}  // namespace pitchlab
