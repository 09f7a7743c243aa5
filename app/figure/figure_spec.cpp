#include "app/figure/figure_spec.hpp"

#include "core/base/numbers.hpp"

namespace pitchlab {

Panels Panels::usual() {
  Panels panels;
  panels.bits_.set();
  panels.set(FigurePanel::Map, false);
  return panels;
}

void Panels::set(const std::vector<std::string>& names, bool areShown) {
  for (const std::string& name : names) bits_[choiceAmong(kPanelNames, trimmed(name))] = areShown;
}

std::vector<std::string> Panels::names() const {
  std::vector<std::string> shown;
  for (size_t i = 0; i < kPanelNames.size(); ++i) {
    if (bits_[i]) shown.emplace_back(kPanelNames.at(i));
  }
  return shown;
}

void copyLook(const FigureSpec& from, FigureSpec& to) {
  to.withScene = from.withScene;
  const auto look = [](auto& spec) {
    return std::tie(spec.panels, spec.width, spec.height, spec.scale, spec.theme, spec.language, spec.isTransparent,
                    spec.delay);
  };
  look(to) = look(from);
}

size_t choiceAmong(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<size_t>(found - names.begin());
  throw InputError(tr("figure.not_among", excerpt(name), listed({names.begin(), names.end()})));
}

size_t stepIndexOf(int64_t number, const Scene& scene) {
  if (number < 1 || number > std::ssize(scene.steps))
    throw InputError(tr("figure.no_such_step", std::ssize(scene.steps)));
  return static_cast<size_t>(number - 1);
}

void setSize(FigureSpec& spec, std::string_view size) {
  // In pixels, before the scale.
  constexpr int64_t kSmallestSide = 64;
  constexpr int64_t kLargestSide = 8192;
  const auto side = [&](std::string_view text) {
    const int64_t value = parseInteger(trimmed(text)).value_or(0);
    if (value < kSmallestSide || value > kLargestSide)
      throw InputError(tr("figure.bad_size", excerpt(size), kSmallestSide, kLargestSide));
    return static_cast<int>(value);
  };
  const size_t cross = size.find_first_of("xX");
  const int width = side(size.substr(0, cross));
  spec.height = cross == std::string_view::npos ? 0 : side(size.substr(cross + 1));
  spec.width = width;
}

void setScale(FigureSpec& spec, double scale) {
  constexpr double kSmallestScale = 0.25;
  constexpr double kLargestScale = 8;
  if (std::isnan(scale) || scale < kSmallestScale || scale > kLargestScale)
    throw InputError(tr("figure.bad_scale", exactText(kSmallestScale), exactText(kLargestScale)));
  spec.scale = scale;
}

void setDelay(FigureSpec& spec, int64_t milliseconds) {
  // Browsers play a shorter one slowly.
  constexpr int64_t kShortestDelay = 20;
  constexpr int64_t kLongestDelay = 60'000;
  if (milliseconds < kShortestDelay || milliseconds > kLongestDelay)
    throw InputError(tr("figure.bad_delay", kShortestDelay, kLongestDelay));
  spec.delay = static_cast<int>(milliseconds);
}

void setTheme(FigureSpec& spec, const std::string& name) {
  spec.theme = kThemeNames.at(choiceAmong(kThemeNames, name));
}

void setLanguage(FigureSpec& spec, const std::string& code) {
  spec.language = static_cast<Language>(choiceAmong(kLanguageCodes, code));
}

}  // namespace pitchlab
