#pragma once

#include "app/lesson/narration.hpp"
#include "app/lesson/thumbnail.hpp"

namespace pitchlab {

struct Paragraph {
  std::vector<Phrase> phrases;
  Colour colour;
};

// Gives the bottom.
double drawParagraphs(Picture& picture, std::span<const Paragraph> paragraphs, double size, Point corner, double width);

}  // namespace pitchlab
