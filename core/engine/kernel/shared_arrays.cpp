#include "core/engine/kernel/shared_arrays.hpp"

#include "core/base/text.hpp"
#include "core/engine/kernel/threads/execution.hpp"
#include "core/engine/module/module.hpp"

namespace pitchlab {
namespace {

using ptx::SourceType;

// The type of the kernel's first store to shared memory, if the PTX shows one.
std::optional<Scalar> scalarStoredBy(const ptx::Program& program, size_t kernel) {
  for (const ptx::Routine* routine : program.reachableFrom(kernel)) {
    for (const Instruction& each : routine->instructions) {
      if (each.space == StateSpace::Shared && writesMemory(each.action))
        return findScalar(each.type.kind == 'f' ? ScalarForm::Real : ScalarForm::Signed, Bytes(each.type.bytes()));
    }
  }
  return std::nullopt;
}

// An extern array of bytes or of ints is often only raw memory, which a template casts to its own type.
bool isRawMemory(const SourceType& declared, std::optional<Scalar> stored) {
  const SourceType* element = declared.element.get();
  if (!stored || element == nullptr || element->form != SourceType::Form::Number) return false;
  return element->size < sizeOf(*stored) || (!isFloating(element->scalar) && isFloating(*stored));
}

}  // namespace

std::string SharedArray::cellName(Bytes offset, Bytes bytes) const {
  const bool isOutside = offset < Bytes(0) || offset >= size;
  // Only an array has a name for what lies outside it.
  const auto indexed = isOutside && type->form != SourceType::Form::Array ? ptx::arrayType(type, size) : type;
  return excerpt(name) + ptx::partAt(*indexed, offset, bytes).path;
}

std::string SharedArray::declaration() const {
  std::string extents;
  for (const SourceType* array = type.get(); array->form == SourceType::Form::Array; array = array->element.get())
    extents += "[" + std::to_string(array->size / std::max(array->element->size, Bytes(1))) + "]";
  return excerpt(type->name) + " " + excerpt(name) + extents;
}

std::vector<SharedArray> sharedArraysOf(const ptx::Program& program, const Launch& launch) {
  const std::vector<size_t> variables = program.sharedVariablesOf(launch.kernel->routine);
  const std::optional<Scalar> stored =
      variables.empty() ? std::nullopt : scalarStoredBy(program, launch.kernel->routine);
  const auto guessed = ptx::numberType(stored.value_or(Scalar::Int));
  std::vector<SharedArray> arrays{{"", launch.sharedMemory, ptx::arrayType(guessed, launch.sharedMemory), true}};
  for (const size_t index : variables) {
    const ptx::Variable& variable = program.variables[index];
    const Bytes size = variable.isExtern ? launch.sharedMemory : Bytes(variable.size);
    SharedArray array{sourceNameOf(variable), size, variable.sourceType, variable.isExtern, index};
    const bool isKnown =
        array.type != nullptr && (variable.isExtern ? array.type->element != nullptr : array.type->size == size);
    if (!isKnown) {
      array.type = size == guessed->size && !variable.isArray ? guessed : ptx::arrayType(guessed, size);
    } else if (variable.isExtern) {
      const bool isRaw = variables.size() == 1 && isRawMemory(*array.type, stored);
      array.type = ptx::arrayType(isRaw ? guessed : array.type->element, size);
    }
    if (variable.isExtern) {
      arrays.front() = std::move(array);
    } else {
      arrays.push_back(std::move(array));
    }
  }
  return arrays;
}

}  // namespace pitchlab
