#pragma once

#include <array>
#include <cstdint>

#include "core/formats/image/image.hpp"
#include "core/scene/calls/call.hpp"

namespace pitchlab {

// Read from assets/themes. The argument colours can be told apart with the common kinds of colour
// blindness, and each comes with a label too.
struct Theme {
  // Backgrounds, lines and text.
  Colour canvas, panel, rule, hovered, selected, ink, muted, faint, accent;
  // Outcomes and findings.
  Colour good, goodFill, caution, cautionFill, alarm, alarmFill, highlight;
  // Cells. A loose byte is a written one in a cell that is only partly written.
  Colour lowValue, highValue, notANumber, emptyCell, padding, hatch, looseByte;
  // Arguments.
  Colour x, y, width, height, pitch;
  // What picked threads did to a cell, and the pale colours that tell blocks or warps apart.
  Colour read, written;
  std::array<Colour, 8> threads;

  // An argument's one colour: in the form, on its dimension line and in the code.
  Colour of(Slot argument) const;
};

inline constexpr std::array<std::string_view, 3> kThemeNames{"light", "dark", "high-contrast"};

// That of this thread, which is the light one outside any scope.
const Theme& theme();
std::string_view themeName();

// Sets it until the end of the scope. `name` is one of kThemeNames.
class ThemeScope {
 public:
  explicit ThemeScope(std::string_view name);
  ~ThemeScope();
  ThemeScope(const ThemeScope&) = delete;
  ThemeScope& operator=(const ThemeScope&) = delete;

 private:
  size_t before_;
};

// From `from` at 0 to `to` at 1.
Colour mixed(Colour from, Colour to, double level);

}  // namespace pitchlab
