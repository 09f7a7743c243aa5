#include "app/ui/fonts.hpp"

#include <imgui.h>

#include <cstdlib>
#include <filesystem>

namespace pitchlab {

std::optional<std::string> findFontFile(std::string_view name) {
  const char* chosen = std::getenv("PITCHLAB_FONTS");
  for (const char* folder :
       {chosen != nullptr ? chosen : PITCHLAB_FONT_DIR, PITCHLAB_FONT_DIR, "/usr/share/fonts/truetype/dejavu",
        "/usr/share/fonts/dejavu-sans-fonts", "/usr/share/fonts/dejavu-sans-mono-fonts", "/usr/share/fonts/TTF"}) {
    const std::filesystem::path path = std::filesystem::path(folder) / name;
    std::error_code missing;
    if (std::filesystem::is_regular_file(path, missing)) return path.string();
  }
  return std::nullopt;
}

void loadFonts() {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  const auto chinese = findFontFile(kChineseFontFile);
  // In the order of Font.
  for (const std::string_view file :
       {kTextFontFile, std::string_view("DejaVuSans-Bold.ttf"), std::string_view("DejaVuSansMono.ttf"),
        std::string_view("DejaVuSansMono-Bold.ttf")}) {
    const auto path = findFontFile(file);
    if (!path || atlas.AddFontFromFileTTF(path->c_str(), 16) == nullptr) atlas.AddFontDefault();
    // The file has 35 MB and one weight. Headings hold no user's text, so they go without.
    if (!chinese || file == "DejaVuSans-Bold.ttf") continue;
    ImFontConfig merged;
    merged.MergeMode = true;
    // Its lines are taller than DejaVu's, so at the same line height its glyphs would be too small.
    atlas.AddFontFromFileTTF(chinese->c_str(), 20, &merged);
  }
}

ImFont* fontOf(Font font) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)]; }

}  // namespace pitchlab
