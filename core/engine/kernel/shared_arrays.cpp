#include "core/engine/kernel/shared_arrays.hpp"

#include "core/base/text.hpp"
#include "core/engine/kernel/threads/execution.hpp"
#include "core/engine/module/module.hpp"

namespace pitchlab {
namespace {

using ptx::SourceType;

// What optimized code moves through a shared variable's address. A real counts before an integer, since reals are often
// copied as bits.
std::optional<Scalar> scalarAccessedIn(const ptx::Program& program, size_t kernel, size_t variable) {
  std::optional<Scalar> found;
  for (const ptx::Routine* routine : program.reachableFrom(kernel)) {
    std::vector<bool> pointsThere(routine->registerCount);
    for (const ptx::Preset& preset : routine->presets)
      pointsThere[preset.id] = preset.origin == ptx::Origin::Variable && std::cmp_equal(preset.index, variable);
    for (const Instruction& each : routine->instructions) {
      if (isCalculation(each.action) &&
          std::ranges::any_of(each.in, [&](ptx::RegisterId id) { return pointsThere[id]; }))
        pointsThere[each.out[0]] = true;
      if (each.space != StateSpace::Shared || !pointsThere[each.address()]) continue;
      if (each.type.kind == 'f') return findScalar(ScalarForm::Real, Bytes(each.type.bytes()));
      if (!found)
        found = findScalar(each.type.bits == 8 ? ScalarForm::Unsigned : ScalarForm::Signed, Bytes(each.type.bytes()));
    }
  }
  return found;
}

// An extern array of bytes or of ints is often only raw memory, which a template casts to its own type.
bool isRawMemory(const SourceType& declared, Scalar accessed) {
  if (declared.form != SourceType::Form::Number) return false;
  return declared.size < sizeOf(accessed) || (!isFloating(declared.scalar) && isFloating(accessed));
}

std::shared_ptr<const SourceType> typeOfShared(const ptx::Program& program, size_t kernel, size_t index, Bytes size) {
  const ptx::Variable& variable = program.variables[index];
  const std::shared_ptr<const SourceType>& declared = variable.sourceType;
  if (declared != nullptr && !variable.isExtern && declared->size == size) return declared;
  const std::optional<Scalar> accessed = scalarAccessedIn(program, kernel, index);
  const bool hasElement = declared != nullptr && variable.isExtern && declared->element != nullptr;
  if (hasElement && (!accessed || !isRawMemory(*declared->element, *accessed)))
    return ptx::arrayType(declared->element, size);
  auto guessed = ptx::numberType(accessed.value_or(Scalar::Int));
  return size == guessed->size && !variable.isArray ? guessed : ptx::arrayType(guessed, size);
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
  const size_t kernel = launch.kernel->routine;
  std::vector<SharedArray> arrays{{"", launch.sharedMemory, ptx::numberType(Scalar::UnsignedChar), true}};
  for (const size_t index : program.sharedVariablesOf(kernel)) {
    const ptx::Variable& variable = program.variables[index];
    const Bytes size = variable.isExtern ? launch.sharedMemory : Bytes(variable.size);
    SharedArray array{sourceNameOf(variable), size, typeOfShared(program, kernel, index, size), variable.isExtern,
                      index};
    if (variable.isExtern) {
      arrays.front() = std::move(array);
    } else {
      arrays.push_back(std::move(array));
    }
  }
  return arrays;
}

}  // namespace pitchlab
