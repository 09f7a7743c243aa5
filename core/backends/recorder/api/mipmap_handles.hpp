#pragma once

#include "core/backends/recorder/api/api.hpp"

// One buffer stands for a mipmapped array and for its level 0. A program gets two handles for it, so that a call which
// is given the wrong one is found out.
namespace pitchlab {

inline constexpr Address kMipmapHandleOffset = 16;

inline Address mipmapHandleOf(Address array) { return array - kMipmapHandleOffset; }

// What a step names for that handle. Any other address stays as it is.
inline Address arrayBehindMipmap(const ApiCall& call, Address handle) {
  const auto pointer = call.session.addresses.onDevice(handle + kMipmapHandleOffset);
  return pointer && pointer->offset.isZero() ? handle + kMipmapHandleOffset : handle;
}

}  // namespace pitchlab
