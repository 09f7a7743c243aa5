#include "app/view/drawing/theme.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/base/assets.hpp"

namespace pitchlab {

// NOLINTBEGIN(readability-identifier-naming): the library looks these names up.
// From "#1c222d".
inline void from_json(const nlohmann::json& text, Colour& colour) {
  const unsigned long rgb = std::stoul(text.get<std::string>().substr(1), nullptr, 16);
  colour = {static_cast<uint8_t>(rgb >> 16U), static_cast<uint8_t>(rgb >> 8U), static_cast<uint8_t>(rgb)};
}
// No theme is ever written, but the macro below wants both directions.
void to_json(nlohmann::json& text, const Colour& colour);
// A theme's file has a key for each member.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Theme, canvas, panel, rule, hovered, selected, ink, muted, faint, accent, good,
                                   goodFill, caution, cautionFill, alarm, alarmFill, highlight, lowValue, highValue,
                                   notANumber, emptyCell, padding, hatch, looseByte, x, y, width, height, pitch, read,
                                   written, threads)
// NOLINTEND(readability-identifier-naming)

namespace {

// An index into kThemeNames. Each thread has its own, since figures are made in the background in their own theme.
thread_local size_t currentTheme = 0;

Theme readTheme(std::string_view file) {
  return nlohmann::json::parse(embeddedFile("assets/themes/" + std::string(file) + ".json")).get<Theme>();
}

}  // namespace

Colour Theme::of(Slot argument) const {
  switch (argument.role) {
    case Role::X: return x;
    case Role::Y:
    case Role::Z: return y;
    case Role::Width:
    case Role::ResourceSize:
    case Role::Filter:
    case Role::Block: return width;
    case Role::Height:
    case Role::Depth:
    case Role::ReadMode:
    case Role::Grid: return height;
    case Role::Pitch:
    case Role::YSize:
    case Role::Normalized: return pitch;
    case Role::Shape: return argument.index == 0 ? width : height;
    case Role::AddressMode: return argument.index == 0 ? x : y;
    default: return ink;
  }
}

const Theme& theme() {
  static const std::array all{readTheme(kThemeNames[0]), readTheme(kThemeNames[1]), readTheme(kThemeNames[2])};
  return all.at(currentTheme);
}

std::string_view themeName() { return kThemeNames.at(currentTheme); }

ThemeScope::ThemeScope(std::string_view name) : before_(currentTheme) {
  currentTheme = static_cast<size_t>(std::ranges::find(kThemeNames, name) - kThemeNames.begin());
}

ThemeScope::~ThemeScope() { currentTheme = before_; }

Colour mixed(Colour from, Colour to, double level) {
  const auto between = [&](uint8_t low, uint8_t high) {
    return static_cast<uint8_t>(std::lround(low + (high - low) * level));
  };
  return {between(from.red, to.red), between(from.green, to.green), between(from.blue, to.blue)};
}

}  // namespace pitchlab
