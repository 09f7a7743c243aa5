#include "app/ui/panels/lesson/lesson_pictures.hpp"

#include "app/figure/layout/text_flow.hpp"

namespace pitchlab {

double drawParagraphs(Picture& picture, std::span<const Paragraph> paragraphs, double size, Point corner,
                      double width) {
  for (const Paragraph& paragraph : paragraphs) {
    TextFlow flow(picture, corner, width, std::round(size * 1.27));
    for (const Phrase& phrase : paragraph.phrases) {
      if (phrase.isCode) {
        flow.addWhole(phrase.text, {Font::Mono, size, theme().accent});
      } else if (phrase.expression.empty()) {
        flow.add(phrase.text, {Font::Sans, size, paragraph.colour});
      } else {
        flow.addWhole(phrase.text, {Font::SansBold, size, paragraph.colour});
      }
    }
    corner.y = flow.bottom() + 2;
  }
  return corner.y;
}

}  // namespace pitchlab
