#include "app/ui/widgets/fonts.hpp"

#include <fcntl.h>
#include <imgui_internal.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <map>
#include <span>

#include "app/view/drawing/font_files.hpp"

namespace pitchlab {
namespace {

// The whole Chinese font has 35 MB, of which few pages are ever needed. Empty if it cannot be read.
std::span<std::byte> mapFont(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  const auto size = static_cast<size_t>(lseek(file, 0, SEEK_END));
  void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  // ImGui would free the bytes of a file that is no font.
  const bool isFont = bytes != MAP_FAILED && size > 1024 && std::memcmp(bytes, "\0\1\0\0", 4) == 0;
  return isFont ? std::span(static_cast<std::byte*>(bytes), size) : std::span<std::byte>();
}

void mergeChineseFont(ImFontAtlas& atlas, const std::string& path) {
  static std::map<std::string, std::span<std::byte>> mapped;
  if (!mapped.contains(path)) mapped[path] = mapFont(path);
  const std::span<std::byte> bytes = mapped[path];
  if (bytes.empty()) return;
  ImFontConfig merged;
  merged.MergeMode = true;
  // Its lines are taller than DejaVu's, so at the same line height its glyphs would be too small.
  atlas.AddFontFromMemoryTTF(bytes.data(), static_cast<int>(bytes.size()), 19, &merged);
  // Said beforehand, this would make ImGui copy the file.
  if (atlas.Sources.back().FontData == bytes.data()) atlas.Sources.back().FontDataOwnedByAtlas = false;
}

// ImGui asks a font's last source for each character that the others lack. This one has none, and passes the word on.
void mergeFetcher(ImFontAtlas& atlas) {
  static ImFontLoader fetcher;
  fetcher.FontSrcContainsGlyph = [](ImFontAtlas*, ImFontConfig*, ImWchar) { return false; };
  fetcher.FontBakedLoadGlyph = [](ImFontAtlas*, ImFontConfig*, ImFontBaked*, void*, ImWchar character, ImFontGlyph*,
                                  float*) {
    fetchGlyph(character);
    return false;
  };
  ImFontConfig merged;
  merged.MergeMode = true;
  merged.FontLoader = &fetcher;
  atlas.AddFont(&merged);
}

}  // namespace

void loadFonts() {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  if (!atlas.Fonts.empty()) atlas.Clear();
  for (const std::string_view file : kFontFiles) {
    const auto path = findFontFile(file);
    if (!path || atlas.AddFontFromFileTTF(path->c_str(), 16) == nullptr) atlas.AddFontDefault();
    for (const std::string& part : chineseFontFiles()) mergeChineseFont(atlas, part);
    mergeFetcher(atlas);
  }
}

ImFont* fontOf(Font font) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)]; }

}  // namespace pitchlab
