#include "core/base/turns.hpp"

namespace pitchlab {

// The window has a thread of its own.
void letWindowDraw() {}

}  // namespace pitchlab
