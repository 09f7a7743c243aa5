#include "app/ui/widgets/progress_bar.hpp"

#include "app/ui/widgets/look.hpp"
#include "app/ui/widgets/painter.hpp"

namespace pitchlab {

void drawProgressBar(const LaunchProgress::Glance& progress, Point corner, double width) {
  Picture picture = newPicture();
  picture.fill(Box::at(corner + Point{0, 4}, {width, 6}), theme().rule, 3);
  picture.fill(Box::at(corner + Point{0, 4}, {width * progress.share, 6}), theme().accent, 3);
  picture.fittedText(corner + Point{width / 2, 24}, progress.text, {Font::Sans, 15, theme().muted, Align::Centre},
                     width);
  paint(picture);
}

}  // namespace pitchlab
