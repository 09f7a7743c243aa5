#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "core/engine/kernel/memory/global_objects.hpp"

namespace pitchlab {

// Gives four or eight bytes of an argument, by its index and an offset in it.
using ArgumentReader = std::function<uint64_t(size_t argument, size_t offset, size_t size)>;

// Whether the function is one of those by which a kernel launches kernels, and the model has it.
bool isOfDeviceRuntime(std::string_view name);

// Carries out one thread's call of such a function, and gives its result.
MarkedValue callDeviceRuntime(Execution& execution, GlobalObjects& objects, const WarpInstruction& issued, size_t lane,
                              std::string_view name, const ArgumentReader& argument);

}  // namespace pitchlab
