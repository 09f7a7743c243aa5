#include "app/view/drawing/font_files.hpp"
#include <algorithm>
#include <filesystem>
#include "app/platform/web/host.hpp"
#include "app/platform/web/system/font_parts.hpp"

namespace pitchlab {
namespace {

enum class Fetch : uint8_t { NotAsked, OnItsWay, Here, Failed };

struct Part {
  const char* name;
  // It is not fetched for a character below this, or for one beyond the basic plane.
  char32_t least;
  Fetch state = Fetch::NotAsked;
};

// tools/web-fonts cuts them: what Pitchlab's own texts use, the common characters, and all.
std::array parts{Part{"chinese-own.ttf", 0x2000}, Part{"chinese-common.ttf", 0x2E80}, Part{"chinese-all.ttf", 0x3400}};

std::string pathOf(std::string_view name) { return "/fonts/" + std::string(name); }

}  // namespace

std::optional<std::string> findFontFile(std::string_view name) {
  return std::filesystem::exists(pathOf(name)) ? std::optional(pathOf(name)) : std::nullopt;
}

std::vector<std::string> chineseFontFiles() {
  std::vector<std::string> paths;
  for (const Part& part : parts) {
    if (part.state == Fetch::Here) paths.push_back(pathOf(part.name));
  }
  return paths;
}

bool fetchGlyph(char32_t character) {
  // From here on lie halves of emoji, and the mark for a broken character, which no part has.
  const bool isNoCharacter = (character >= 0xD800 && character < 0xF900) || character > 0xFFEF;
  const bool isVariationSelector = character >= 0xFE00 && character < 0xFE10;
  const auto next = std::ranges::find_if(parts, [](const Part& part) { return part.state != Fetch::Here; });
  if (isNoCharacter || isVariationSelector || next == parts.end() || character < next->least) return false;
  if (next->state == Fetch::NotAsked) {
    next->state = Fetch::OnItsWay;
    tellPage({{"type", "font"}, {"name", next->name}});
  }
  return next->state == Fetch::OnItsWay;
}

void noteFontPart(std::string_view name, bool hasArrived) {
  const auto part = std::ranges::find(parts, name, &Part::name);
  if (part != parts.end()) part->state = hasArrived ? Fetch::Here : Fetch::Failed;
}

void forgetFontFailures() {
  for (Part& part : parts) {
    if (part.state == Fetch::Failed) part.state = Fetch::NotAsked;
  }
}

bool isFontOnItsWay() { return std::ranges::count(parts, Fetch::OnItsWay, &Part::state) > 0; }

}  // namespace pitchlab
