#pragma once

// The desktop's header of this name says what each of these is for.
#define PITCHLAB_WIDE_LOOPS [[gnu::flatten]]
#define PITCHLAB_ANYWHERE

namespace pitchlab {

inline constexpr bool kHasFusedMultiplyAdd = false;

}  // namespace pitchlab
