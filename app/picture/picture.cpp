#include "app/picture/picture.hpp"

namespace pitchlab {

double Picture::fittedText(Point at, std::string text, TextStyle style, double room) {
  constexpr double kSmallest = 11;
  while (style.size > kSmallest && widthOf(text, style) > room) style.size -= 1;
  if (widthOf(text, style) > room) {
    while (!text.empty() && widthOf(text + "…", style) > room) {
      while (text.size() > 1 && (static_cast<unsigned char>(text.back()) & 0xC0U) == 0x80U) text.pop_back();
      text.pop_back();
    }
    text += "…";
  }
  const double width = widthOf(text, style);
  this->text(at, std::move(text), style);
  return width;
}

}  // namespace pitchlab
