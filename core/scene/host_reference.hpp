#pragma once

#include "core/scene/recording.hpp"

// The numbers of a HostReference, which count from 0.
namespace pitchlab {

const uint8_t* numberIn(const HostReference& reference, int64_t n);
bool isNumberWritten(const HostReference& reference, int64_t n);
// False while it holds nothing but zeros and unwritten memory.
bool hasValues(const HostReference& reference);

}  // namespace pitchlab
