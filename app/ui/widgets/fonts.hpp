#pragma once

#include "app/view/drawing/picture.hpp"

struct ImFont;

namespace pitchlab {

// Loads every Font into the current ImGui context. ImGui's own font stands in for one that is missing.
// Between frames it may be called again, when more of the Chinese font has come.
void loadFonts();
ImFont* fontOf(Font font);

}  // namespace pitchlab
