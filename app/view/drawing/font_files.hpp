#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace pitchlab {

// In the order of Font.
inline constexpr std::array<std::string_view, 4> kFontFiles{"DejaVuSans.ttf", "DejaVuSans-Bold.ttf",
                                                            "DejaVuSansMono.ttf", "DejaVuSansMono-Bold.ttf"};
inline constexpr std::string_view kChineseFontFile = "NotoSansMonoCJKsc-VF.ttf";

// The platform defines the rest. The desktop looks in PITCHLAB_FONTS, the installed fonts or else those that the build
// found, and the system's usual folders.
std::optional<std::string> findFontFile(std::string_view name);
// The paths of the Chinese font, or of those parts of it that a browser has fetched so far.
std::vector<std::string> chineseFontFiles();
// For a character that no font at hand has. Gives whether a part that may have it is on its way.
bool fetchGlyph(char32_t character);

}  // namespace pitchlab
