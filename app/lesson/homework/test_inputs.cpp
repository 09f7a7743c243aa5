#include "app/lesson/homework/test_inputs.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/free_memory.hpp"
#include "core/base/limits.hpp"
#include "core/scene/variables.hpp"

namespace pitchlab {
namespace {

// Fewer are most likely parameters.
constexpr size_t kFewestVaried = 5;

std::vector<ExactNumber> numbersOf(const Values& values, size_t count) {
  requireMemory(Bytes(2 * sizeof(ExactNumber)) * static_cast<int64_t>(count));
  std::vector<ExactNumber> numbers(count);
  for (size_t n = 0; n < count; ++n) numbers[n] = values.scalar(values.isListed() ? n % values.count() : n);
  return numbers;
}

Values packedValuesOf(const std::vector<ExactNumber>& numbers, Scalar type) {
  const size_t size = sizeOf(type).asSize();
  std::vector<uint8_t> bytes(numbers.size() * size);
  for (size_t n = 0; n < numbers.size(); ++n) storeScalar(type, numbers[n], &bytes[n * size]);
  return Values::packed(std::move(bytes), type);
}

std::vector<ExactNumber> numbersLike(std::vector<ExactNumber> own, Scalar type, std::mt19937& random) {
  if (!std::ranges::all_of(own, [](ExactNumber number) { return std::isfinite(number); })) return own;
  std::vector<ExactNumber> sorted = own;
  std::ranges::sort(sorted);
  const bool isSorted = sorted == own;
  // Ties would give a search or a sort several right answers.
  const bool hasNoTies = std::ranges::adjacent_find(sorted) == sorted.end();
  if (sorted.front() == sorted.back()) {
    for (ExactNumber& number : own) number *= static_cast<ExactNumber>(1 + random() % 4);
  } else if (hasNoTies && !isSorted) {
    std::ranges::shuffle(own, random);
  } else if (hasNoTies && (type == Scalar::Float || type == Scalar::Double)) {
    for (size_t n = 0; n + 1 < own.size(); ++n)
      own[n] += (own[n + 1] - own[n]) * static_cast<ExactNumber>(random() % 4) / 4;
  } else {
    for (ExactNumber& number : own) number = sorted[random() % sorted.size()];
    if (!isSorted) return own;
    // Offsets into another array must still cover it.
    std::ranges::sort(own);
    own.front() = sorted.front();
    own.back() = sorted.back();
  }
  return own;
}

}  // namespace

Scene withFittedValues(Scene scene) {
  Variables defines(scene.defines);
  for (Step& step : scene.steps) {
    const auto type = step.call->takesValues() ? parseElementType(step.field("type")) : std::nullopt;
    if (!type || step.values.count() == 0 || !step.values.isListed()) continue;
    int64_t count = type->channels;
    for (const char* axis : {"shape.0", "shape.1", "shape.2"}) {
      if (!step.field(axis).empty())
        count = saturatingMultiply(count, defines.tryEvaluate(step.field(axis)).value_or(0));
    }
    const bool isOwnType = step.values.form == Values::Form::List || step.values.packedAs == type->scalar;
    if (isOwnType && count > 0 && count <= limits::kImportedScalars && std::cmp_not_equal(count, step.values.count()))
      step.values = packedValuesOf(numbersOf(step.values, static_cast<size_t>(count)), type->scalar);
  }
  return scene;
}

Scene withOtherInputs(Scene scene, const Plan& plan, const std::function<bool(const Buffer&)>& isInput,
                      std::mt19937& random) {
  for (size_t index = 0; index < scene.steps.size(); ++index) {
    Values& values = scene.steps[index].values;
    const auto* allocation = plan.steps[index].as<Allocation>();
    const auto id = allocation != nullptr ? allocation->buffer : plan.steps[index].writtenBuffer();
    const auto isSet = [](uint8_t bits) { return bits != 0; };
    if (values.form == Values::Form::Unwritten || !id || !isInput(plan.buffers[*id]) ||
        std::ranges::any_of(values.omitted.items(), isSet) ||
        !scene.steps[index].field(Slot{Role::StoredPointers}).empty())
      continue;
    const Buffer& buffer = plan.buffers[*id];
    const Scalar type = buffer.type.scalar;
    const bool isPacked = values.form == Values::Form::Packed;
    const size_t size = isPacked && allocation == nullptr ? values.bytes.items().size() : buffer.size.asSize();
    const size_t count = size / sizeOf(type).asSize();
    if (count < kFewestVaried || size % sizeOf(type).asSize() != 0) continue;
    // What host code wrote is kept as plain bytes.
    const bool isPlain = isPacked && values.bytes.items().size() == size;
    const Values own = isPlain ? Values::packed(values.bytes.items(), type) : values;
    values = packedValuesOf(numbersLike(numbersOf(own, count), type, random), type);
  }
  return scene;
}

}  // namespace pitchlab
