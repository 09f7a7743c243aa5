#include "core/backends/recorder/reference/host_arrays.hpp"

#include <algorithm>

namespace pitchlab {
namespace {

// Each costs a question to the program.
constexpr int kMostPointers = 256;

struct ArrayFinder {
  CallStack& stack;
  RunningProgram& program;
  std::vector<HostArray> arrays = {};
  int pointers = 0;

  void add(const HostObject& holder, Address address, int64_t size, const HostType* type) {
    const auto scalar = scalarIn(elementOf(type));
    if (!scalar || size <= 0 || !(Bytes(size) % sizeOf(*scalar)).isZero()) return;
    auto known = std::ranges::find(arrays, address, &HostArray::address);
    if (known == arrays.end()) known = arrays.insert(known, {address, Bytes(size), *scalar, {}});
    known->holders.push_back(holder);
  }

  void addBehind(const HostObject& pointer) {
    if (pointer.type->form != HostType::Form::Pointer || !scalarIn(elementOf(pointer.type->inner))) return;
    const Address target = program.peek(pointer.address).value_or(0);
    const bool isDevices = target >= protocol::kFirstDeviceAddress && target < protocol::kDeviceAddressEnd;
    if (target == 0 || isDevices || ++pointers > kMostPointers) return;
    // A declared array is already there, since its frame is further out than that of a pointer to it.
    if (const auto known = std::ranges::find(arrays, target, &HostArray::address); known != arrays.end())
      return known->holders.push_back(pointer);
    const protocol::Block block = program.ask(protocol::Verb::Find, target);
    if (block.address == target && block.isFreed == 0)
      add(pointer, target, static_cast<int64_t>(block.size), pointer.type->inner);
  }

  void visit(const HostObject& object) {
    using enum HostType::Form;
    if (object.type->form == Pointer) return addBehind(object);
    if (object.type->form != Record) return add(object, object.address, stack.sizeOf(object), object.type);
    const auto start = stack.member(object, "_M_start");
    const auto finish = stack.member(object, "_M_finish");
    if (start && finish) {
      const Address first = program.peek(start->address).value_or(0);
      const auto size = static_cast<int64_t>(program.peek(finish->address).value_or(0) - first);
      return add(object, first, size, start->type->inner);
    }
    if (const auto elements = stack.member(object, "_M_elems"))
      return add(object, elements->address, elements->type->size, elements->type);
    for (const HostObject& holder : stack.holdersIn(object)) addBehind(holder);
  }
};

}  // namespace

std::optional<Scalar> scalarIn(const std::optional<Element>& element) {
  if (!element || (!element->name.empty() && !isFloating(element->type.scalar))) return std::nullopt;
  return element->type.scalar;
}

std::vector<HostArray> hostArraysIn(CallStack& stack, RunningProgram& program) {
  ArrayFinder finder{stack, program};
  for (HostObject object : stack.variables()) {
    if (object.type->isReference) {
      object.address = program.peek(object.address).value_or(0);
      object.type = object.type->inner;
    }
    finder.visit(object);
  }
  return std::move(finder.arrays);
}

}  // namespace pitchlab
