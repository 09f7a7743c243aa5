#include "core/engine/ptx/debug/source_type.hpp"

#include <algorithm>

namespace pitchlab::ptx {

std::shared_ptr<const SourceType> numberType(Scalar scalar) {
  return std::make_shared<const SourceType>(
      SourceType{SourceType::Form::Number, std::string(infoOf(scalar).name), sizeOf(scalar), scalar});
}

std::shared_ptr<const SourceType> arrayType(std::shared_ptr<const SourceType> element, Bytes size) {
  SourceType array{SourceType::Form::Array, element->name, size};
  array.element = std::move(element);
  return std::make_shared<const SourceType>(std::move(array));
}

SourcePart partAt(const SourceType& type, Bytes offset, Bytes size) {
  SourcePart part{&type, Bytes(0), ""};
  while (true) {
    const SourceType& outer = *part.type;
    const Bytes inside = offset - part.offset;
    if (outer.form == SourceType::Form::Array) {
      const Bytes stride = std::max(outer.element->size, Bytes(1));
      // Rounded down, also before the array's start.
      const int64_t index = inside / stride - (inside % stride < Bytes(0) ? 1 : 0);
      part = {outer.element.get(), part.offset + stride * index, part.path + "[" + std::to_string(index) + "]"};
      continue;
    }
    const auto holds = [&](const SourceType::Member& member) {
      return member.offset <= inside && inside < member.offset + member.type->size;
    };
    const auto member = std::ranges::find_if(outer.members, holds);
    if (member == outer.members.end() || (inside.isZero() && outer.size <= size && size > Bytes(1))) return part;
    part = {member->type.get(), part.offset + member->offset,
            member->name.empty() ? part.path : part.path + "." + member->name};
  }
}

Bytes smallestNumberIn(const SourceType& type) {
  if (type.form == SourceType::Form::Array) return smallestNumberIn(*type.element);
  if (type.form != SourceType::Form::Struct) return type.size;
  Bytes smallest(type.members.empty() ? 1 : 8);
  for (const SourceType::Member& member : type.members) smallest = std::min(smallest, smallestNumberIn(*member.type));
  return smallest;
}

}  // namespace pitchlab::ptx
