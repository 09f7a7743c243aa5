#include "core/backends/recorder/debug/call_stack.hpp"

#include <dwarf.h>

#include <algorithm>
#include <cstring>
#include <set>
#include <utility>

#include "core/backends/recorder/debug/host_types.hpp"

namespace pitchlab {
namespace {

using Form = HostType::Form;

// These bound the search for a pointer among the variables.
constexpr int64_t kMostElements = 256;
constexpr size_t kMostHolders = 4096;
constexpr int kMostIndirections = 3;

// DWARF's LEB128: seven bits to a byte, the lowest first, and the top bit set if another byte follows.
int64_t takeSignedLeb(std::span<const uint8_t>& bytes) {
  uint64_t bits = 0;
  unsigned shift = 0;
  for (bool goesOn = true; goesOn && !bytes.empty() && shift < 57; shift += 7, bytes = bytes.subspan(1)) {
    bits |= uint64_t{bytes.front() & 0x7FU} << shift;
    goesOn = (bytes.front() & 0x80U) != 0;
  }
  return shift == 0 ? 0 : static_cast<int64_t>(bits << (64 - shift)) >> (64 - shift);
}

// Whether it can hold a pointer, or a handle such as CUdeviceptr or cudaTextureObject_t.
bool isHolder(const HostType& type) {
  return type.form == Form::Pointer || (type.form == Form::Unsigned && type.size == 8);
}

bool hasHolders(const HostType& type) {
  if (type.form == Form::Array) return hasHolders(*type.inner);
  // Strings, streams and files lead far and to no buffer.
  if (type.name.starts_with("basic_") || type.name.starts_with("_IO_")) return false;
  return isHolder(type) ||
         std::ranges::any_of(type.members, [](const HostType::Member& each) { return hasHolders(*each.type); });
}

// The standard library's own members are no part of a name.
HostObject memberOf(HostObject object, const HostType::Member& member) {
  object.address += static_cast<uint64_t>(member.offset);
  const bool isOwn = !member.name.empty() && !member.name.starts_with("_M_");
  object.owner = isOwn ? object.type : nullptr;
  object.type = member.type;
  if (isOwn) object.path += "." + member.name;
  return object;
}

// Also looks into base classes, and into the standard library's own members.
std::optional<HostObject> findMember(const HostObject& object, std::string_view name) {
  for (const HostType::Member& member : object.type->members) {
    if (member.name == name) return memberOf(object, member);
    const bool isPassedThrough = member.name.empty() || member.name.starts_with("_M_");
    if (auto inner = isPassedThrough ? findMember(memberOf(object, member), name) : std::nullopt) return inner;
  }
  return std::nullopt;
}

}  // namespace

CallStack::CallStack(DebugInfo& debug, RunningProgram& guest, const protocol::Report& report)
    : debug_(debug), guest_(guest) {
  std::vector<uint64_t> callees;
  for (size_t i = 0; i + 1 < report.frameCount; ++i) {
    const protocol::Frame& frame = report.frames.at(i);
    const int line = debug.lineAt(frame.instruction);
    const HostFunction* function = line > 0 ? debug.functionAt(frame.instruction) : nullptr;
    if (function == nullptr) {
      callees.push_back(frame.instruction);
      continue;
    }
    // A frame's base is its caller's stack pointer.
    frames_.push_back({function, line, report.frames.at(i + 1).stackPointer, frame, std::exchange(callees, {})});
  }
}

void CallStack::returnTo(Address base, int line) {
  const auto caller = std::ranges::find(frames_, base, &Frame::base);
  if (caller == frames_.end()) return;
  caller->line = line;
  frames_.erase(frames_.begin(), caller);
}

// Knows only the operations that GCC and clang write for code that is not optimized. Register 6 is %rbp, and 7 is %rsp.
std::optional<uint64_t> CallStack::evaluate(const Location& location, std::optional<size_t> frame) {
  std::optional<uint64_t> value;
  for (std::span bytes(location); !bytes.empty();) {
    const uint8_t operation = bytes.front();
    bytes = bytes.subspan(1);
    if (operation == DW_OP_addr && bytes.size() >= 8) {
      std::memcpy(&value.emplace(), bytes.data(), 8);
      *value += debug_.loadAddress;
      bytes = bytes.subspan(8);
    } else if (operation == DW_OP_deref && value) {
      value = guest_.peek(*value);
    } else if (frame && (operation == DW_OP_fbreg || operation == DW_OP_breg6 || operation == DW_OP_breg7)) {
      const Frame& own = frames_[*frame];
      uint64_t from = own.function->countsFromFramePointer ? own.registers.framePointer : own.base;
      if (operation == DW_OP_breg6) from = own.registers.framePointer;
      if (operation == DW_OP_breg7) from = own.registers.stackPointer;
      value = from + static_cast<uint64_t>(takeSignedLeb(bytes));
    } else {
      return std::nullopt;
    }
  }
  return value;
}

std::optional<HostObject> CallStack::objectOf(const HostVariable& variable, std::optional<size_t> frame) {
  // A local variable that is declared further down does not exist yet.
  if (frame && !variable.parameter && variable.line > frames_[*frame].line) return std::nullopt;
  const auto address = evaluate(variable.location, frame);
  if (!address && !variable.constant) return std::nullopt;
  return HostObject{address.value_or(0), variable.type, variable.name, &variable, frame};
}

HostObject CallStack::behind(HostObject pointer) {
  pointer.address = guest_.peek(pointer.address).value_or(0);
  pointer.type = pointer.type->inner;
  return pointer;
}

std::optional<HostObject> CallStack::named(std::string_view name, size_t frame) {
  // A local variable wins, and of several the one declared last. Then come the members of `this`, and then globals.
  std::optional<HostObject> found;
  std::optional<HostObject> self;
  for (const HostVariable& variable : frames_[frame].function->variables) {
    if (variable.name == "this") self = objectOf(variable, frame);
    const auto object = variable.name == name ? objectOf(variable, frame) : std::nullopt;
    if (object && (!found || variable.line >= found->variable->line)) found = object;
  }
  if (!found && self) {
    found = member(*self, name);
    if (found) found->path = name;
  }
  for (const HostVariable& variable : debug_.globals()) {
    if (!found && variable.name == name) found = objectOf(variable, std::nullopt);
  }
  return found && found->type->isReference ? behind(*found) : found;
}

std::optional<HostObject> CallStack::member(HostObject object, std::string_view name) {
  if (object.type->form == Form::Pointer) object = behind(std::move(object));
  return findMember(object, name);
}

std::optional<HostObject> CallStack::element(HostObject object, int64_t index) {
  // A std::vector.
  if (const auto start = findMember(object, "_M_start")) object = *start;
  if (object.type->inner == nullptr) return std::nullopt;
  if (object.type->form == Form::Pointer) {
    object = behind(std::move(object));
  } else {
    object.type = object.type->inner;
  }
  object.address += static_cast<uint64_t>(index) * static_cast<uint64_t>(object.type->size);
  object.path += "[" + std::to_string(index) + "]";
  return object;
}

std::optional<int64_t> CallStack::integerIn(const HostObject& object) {
  const auto size = static_cast<uint64_t>(object.type->size);
  if (!object.type->isInteger() || size == 0 || size > 8) return std::nullopt;
  if (object.address == 0) return object.variable->constant;
  const auto bits = guest_.peek(object.address, size);
  // Shifting up and down again extends the sign.
  const uint64_t spare = object.type->form == Form::Signed ? 64 - 8 * size : 0;
  return bits ? std::optional(static_cast<int64_t>(*bits << spare) >> spare) : std::nullopt;
}

std::vector<int64_t> CallStack::extentsOf(const HostObject& object) {
  std::vector<int64_t> extents;
  for (const HostType* type = object.type; type->form == Form::Array; type = type->inner) {
    const auto last = evaluate(type->lastIndex, object.frame);
    const bool isVariable = last && *last < uint64_t{1} << 31;
    extents.insert(extents.begin(), isVariable ? static_cast<int64_t>(*last) + 1 : type->count);
  }
  return extents;
}

int64_t CallStack::sizeOf(const HostObject& object) {
  int64_t size = withoutExtents(*object.type).size;
  for (const int64_t extent : extentsOf(object)) size = saturatingMultiply(size, extent);
  return size;
}

std::vector<HostObject> CallStack::variables() {
  std::vector<HostObject> all;
  const auto add = [&](const std::vector<HostVariable>& variables, std::optional<size_t> frame) {
    for (const HostVariable& variable : variables) {
      if (auto object = objectOf(variable, frame); object && object->address != 0) all.push_back(std::move(*object));
    }
  };
  add(debug_.globals(), std::nullopt);
  for (size_t frame = frames_.size(); frame-- > 0;) add(frames_[frame].function->variables, frame);
  return all;
}

std::optional<HostObject> CallStack::objectAt(Address address, int64_t size) {
  const auto holds = [&](const HostObject& object, int64_t count) {
    return address >= object.address &&
           address - object.address + static_cast<uint64_t>(count) <= static_cast<uint64_t>(sizeOf(object));
  };
  for (HostObject object : variables()) {
    if (!holds(object, 1)) continue;
    HostObject innermost = object;
    while (true) {
      const std::vector<HostType::Member>& members = object.type->members;
      const auto part = std::ranges::find_if(
          members, [&](const HostType::Member& each) { return holds(memberOf(object, each), size); });
      if (part == members.end()) return innermost;
      object = memberOf(object, *part);
      if (object.type->form == Form::Array) innermost = object;
    }
  }
  return std::nullopt;
}

// Adds the holders in `count` objects that lie one after another.
void CallStack::addElements(const HostObject& first, int64_t count, std::vector<HostObject>& holders) {
  for (int64_t i = 0; i < std::min(count, kMostElements) && holders.size() < kMostHolders; ++i) {
    HostObject each = first;
    each.address += static_cast<uint64_t>(i * first.type->size);
    if (count > 1) {
      each.path += "[" + std::to_string(i) + "]";
      each.stride = first.type->size;
      each.followers = count - i - 1;
    }
    addHolders(each, holders);
  }
}

// Adds the object if it is a holder, and the holders among its members and elements.
void CallStack::addHolders(const HostObject& object, std::vector<HostObject>& holders) {
  if (!hasHolders(*object.type)) return;
  if (isHolder(*object.type)) holders.push_back(object);
  for (const HostType::Member& member : object.type->members) addHolders(memberOf(object, member), holders);
  if (object.type->form != Form::Array) return;
  HostObject first = object;
  first.type = object.type->inner;
  addElements(first, extentsOf(object).back(), holders);
}

std::vector<HostObject> CallStack::holdersIn(const HostObject& object) {
  std::vector<HostObject> holders;
  addHolders(object, holders);
  return holders;
}

std::optional<HostObject> CallStack::findHolder(const Test& test) {
  std::vector<HostObject> holders;
  for (const HostObject& variable : variables()) addHolders(variable, holders);
  std::set<Address> seen;
  for (int depth = 0; depth <= kMostIndirections; ++depth) {
    for (const HostObject& holder : holders) {
      if (test(holder, guest_.peek(holder.address).value_or(0))) return holder;
    }

    // The next round looks behind these pointers, as far as each one's live heap block reaches.
    for (const HostObject& holder : std::exchange(holders, {})) {
      const HostType& type = *holder.type;
      if (type.form != Form::Pointer || type.inner->size == 0 || !hasHolders(*type.inner)) continue;
      const HostObject first = behind(holder);
      if (!seen.insert(first.address).second) continue;
      const protocol::Block block = guest_.ask(protocol::Verb::Find, first.address);
      const auto bytesLeft = static_cast<int64_t>(block.address + block.size - first.address);
      if (block.address != 0 && block.isFreed == 0) addElements(first, bytesLeft / first.type->size, holders);
    }
  }
  return std::nullopt;
}

}  // namespace pitchlab
