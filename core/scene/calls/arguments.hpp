#pragma once

#include <optional>
#include <vector>

#include "core/base/units.hpp"
#include "core/scene/calls/call.hpp"

namespace pitchlab {

// Indices into a plan's buffers, textures, streams and events.
using BufferId = size_t;
using TextureId = size_t;
using StreamId = size_t;
using EventId = size_t;

// A pointer or an array handle. Without a buffer it is NULL, plus the offset.
struct Pointer {
  std::optional<BufferId> buffer;
  Bytes offset;
  // `&p`: the address of a variable on the host, which belongs to no buffer.
  bool isAddressOfPointer = false;
  // Into a symbol, by its address on the device.
  bool isSymbolAddress = false;
  bool operator==(const Pointer&) const = default;
};

struct Argument {
  // An integer, or the value of a choice's constant. For a symbol, 1 if the text is a symbol's bare name. For a
  // channel format, its place among all element types, from 1. For a stream or an event, its index plus 1.
  int64_t number = 0;
  double real = 0;
  Pointer pointer;
  std::optional<TextureId> texture;
  // What the text of a kernel's argument turned out to be: an integer, a real, a pointer or a texture, or else a
  // struct's members in braces.
  Kind kind = Kind::Integer;
  std::vector<Argument> members = {};
};

// A call's evaluated arguments, looked up by role. What the call lacks or leaves out reads as zero.
class Arguments {
 public:
  explicit Arguments(const CallInfo& call) : call_(&call) {}

  const CallInfo& call() const { return *call_; }

  const Argument& operator[](Slot slot) const {
    static const Argument zero;
    const Parameter* parameter = call_->find(slot);
    return parameter != nullptr && indexOf(*parameter) < values_.size() ? values_[indexOf(*parameter)] : zero;
  }
  void set(const Parameter& parameter, const Argument& value) {
    if (indexOf(parameter) >= values_.size()) values_.resize(indexOf(parameter) + 1);
    values_[indexOf(parameter)] = value;
  }

  int64_t number(Role role, Side side = Side::Neither) const { return (*this)[{role, side}].number; }
  Bytes bytes(Role role, Side side = Side::Neither) const { return Bytes(number(role, side)); }
  const Pointer& pointer(Role role, Side side) const { return (*this)[{role, side}].pointer; }
  // Of a stream or an event. Empty if the step names none.
  std::optional<size_t> handle(Role role, Side side = Side::Neither) const {
    if (number(role, side) == 0) return std::nullopt;
    return static_cast<size_t>(number(role, side) - 1);
  }
  template <class Constant>
  Constant choice(Slot slot) const {
    return static_cast<Constant>((*this)[slot].number);
  }

  // The name that this call gives to a role, for messages.
  std::string label(Role role, Side side = Side::Neither) const {
    const Parameter* parameter = call_->find(Slot{role, side});
    return parameter != nullptr ? parameter->label() : std::string();
  }

 private:
  size_t indexOf(const Parameter& parameter) const {
    return static_cast<size_t>(&parameter - call_->parameters.data());
  }

  const CallInfo* call_;
  // Up to the last that was set.
  std::vector<Argument> values_;
};

}  // namespace pitchlab
