#pragma once

#include <functional>
#include <random>

#include "core/engine/plan.hpp"

// The inputs of an assignment's tests.
namespace pitchlab {

// A list of values has one size, so at another it is repeated or cut short.
Scene withFittedValues(Scene scene);

// Other inputs of the same sort, so that an answer cannot do without reading them. docs/homework.md says what they
// keep. `plan` is the scene's, and `isInput` says which memory to change.
Scene withOtherInputs(Scene scene, const Plan& plan, const std::function<bool(const Buffer&)>& isInput,
                      std::mt19937& random);

}  // namespace pitchlab
