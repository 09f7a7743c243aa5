#pragma once

#include <optional>
#include <string>

#include "app/picture/picture.hpp"

struct ImFont;

namespace pitchlab {

// Looks in PITCHLAB_FONTS, the folder that the build found, and the system's usual folders.
std::optional<std::string> findFontFile(std::string_view name);

inline constexpr std::string_view kTextFontFile = "DejaVuSans.ttf";
inline constexpr std::string_view kChineseFontFile = "NotoSansMonoCJKsc-VF.ttf";

// Loads every Font into the current ImGui context. ImGui's own font stands in for one that is missing.
void loadFonts();
ImFont* fontOf(Font font);

}  // namespace pitchlab
