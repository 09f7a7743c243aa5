#pragma once

#include <cstdint>
#include <string>

#include "app/view/drawing/theme.hpp"

namespace pitchlab {

// Something to show on a line of code. A line may have several, of which the first of each kind counts.
struct LineMark {
  // The first four tint the line, and an earlier one wins.
  enum class Kind : uint8_t {
    // A compiler's error. Its text stands below the line.
    Error,
    // Where stepping has got to. It has an arrow in the margin, and is kept in sight.
    Current,
    // What the pointer is over elsewhere. It is brought into sight too.
    Pointed,
    Tint,
    // A bar with a label in the margin.
    Heat,
    // A dot in the margin.
    Call
  };

  int line = 0;
  Colour colour;
  // For the tooltip.
  std::string text = {};
  Kind kind = Kind::Tint;
  // Of heat: how much of the margin its bar fills, from 0 to 1, and a few characters such as "32×".
  double share = 0;
  std::string label = {};

  bool tints() const { return kind <= Kind::Tint; }
};

struct LineClick {
  enum class Part : uint8_t { Heat, Margin, Text };

  int line = 0;
  Part part = Part::Text;
};

}  // namespace pitchlab
