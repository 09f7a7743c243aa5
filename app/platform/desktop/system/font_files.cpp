#include "app/view/drawing/font_files.hpp"

#include <cstdlib>
#include <filesystem>
#include "core/base/installation.hpp"

namespace pitchlab {

std::optional<std::string> findFontFile(std::string_view name) {
  const char* chosen = std::getenv("PITCHLAB_FONTS");
  const std::string installed = installedFile("share/pitchlab/fonts").value_or(PITCHLAB_FONT_DIR).string();
  for (const char* folder :
       {chosen != nullptr ? chosen : installed.c_str(), installed.c_str(), "/usr/share/fonts/truetype/dejavu",
        "/usr/share/fonts/dejavu-sans-fonts", "/usr/share/fonts/dejavu-sans-mono-fonts", "/usr/share/fonts/TTF"}) {
    const std::filesystem::path path = std::filesystem::path(folder) / name;
    std::error_code missing;
    if (std::filesystem::is_regular_file(path, missing)) return path.string();
  }
  return std::nullopt;
}

std::vector<std::string> chineseFontFiles() {
  const auto whole = findFontFile(kChineseFontFile);
  return whole ? std::vector{*whole} : std::vector<std::string>();
}

bool fetchGlyph(char32_t /*character*/) { return false; }

}  // namespace pitchlab
