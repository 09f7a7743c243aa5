#pragma once

#include "core/base/units.hpp"

namespace pitchlab::limits {

inline constexpr Bytes kBuffer{int64_t{1} << 30};
inline constexpr Bytes kScene{int64_t{4} << 30};
inline constexpr Bytes kFile{int64_t{256} << 20};
inline constexpr Bytes kSource{int64_t{1} << 20};
inline constexpr size_t kSteps = 10'000;
inline constexpr int kNesting = 64;

// Drawing turns `values` into a list, which the file and each undo step must then hold.
inline constexpr int64_t kDrawnScalars = int64_t{4} << 20;

}  // namespace pitchlab::limits
