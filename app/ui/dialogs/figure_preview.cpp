#include "app/ui/dialogs/figure_preview.hpp"

#include "app/figure/figure_maker.hpp"
#include "app/ui/widgets/painter.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace pitchlab {
namespace {

constexpr std::chrono::milliseconds kPauseBeforePreview{80};
constexpr double kFooter = 24;
constexpr double kCheck = 12;

// Shows where the figure is transparent.
void drawChecks(Picture& picture, const Box& box) {
  picture.fill(box, theme().rule);
  for (int row = 0; row * kCheck < box.height(); ++row) {
    for (int column = row % 2; column * kCheck < box.width(); column += 2) {
      picture.fill(Box::at(box.corner() + Point{column * kCheck, row * kCheck}, {kCheck, kCheck}).within(box),
                   theme().faint);
    }
  }
}

}  // namespace

void FigurePreview::forget() {
  asked_.reset();
  shown_.reset();
  problem_.clear();
}

void FigurePreview::catchUp() {
  auto made = worker_.take();
  if (!made) return;
  problem_ = *made ? "" : made->error();
  if (!*made) return;
  const Image& image = shown_.emplace(std::move(**made)).image;
  glBindTexture(GL_TEXTURE_2D, texture_.name());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image.width, image.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               image.pixels.data());
}

void FigurePreview::draw(const Scene& scene, const FigureSpec& spec, const Backends& backends, const Box& box) {
  const double density = ImGui::GetIO().DisplayFramebufferScale.x;
  const double footer = showsSize ? kFooter : 0;
  const Point room = Point{box.width() - 20, box.height() - 20 - footer} * density;
  if (const auto asked = std::tuple(spec, backends, room); std::exchange(asked_, asked) != asked) {
    const auto make = [scene, spec, backends, room](const std::stop_token& stop) {
      FigureMaker maker(backends, stop);
      Figure figure = maker.layOut(scene, spec, maker.shownStepsOf(scene, spec));
      Made made{{}, figure.pixelWidth, figure.pixelHeight};
      figure.scale = std::min(room.x / figure.size.x, room.y / figure.size.y);
      figure.pixelWidth = std::max(static_cast<int>(figure.size.x * figure.scale), 1);
      figure.pixelHeight = std::max(static_cast<int>(figure.size.y * figure.scale), 1);
      made.image = maker.draw(figure, spec);
      return made;
    };
    worker_.start(make, shown_ ? kPauseBeforePreview : std::chrono::milliseconds());
  }
  Picture picture = newPicture();
  picture.fill(box, theme().hovered, 7);
  Box place;
  if (shown_) {
    const Point size = toPoint({shown_->image.width, shown_->image.height}) * (1 / density);
    const Point corner{std::round(box.centre().x - size.x / 2), std::round(box.centre().y - (size.y + footer) / 2)};
    place = Box::at(corner, size);
    if (spec.isTransparent) drawChecks(picture, place);
    picture.outline(place.grown(0.5), theme().faint, 1);
  }
  const std::string status =
      shown_ && isIdle() ? tr("exporting.pixels", shown_->width, shown_->height) : tr("exporting.drawing");
  if (problem_.empty() && (showsSize || !shown_))
    picture.text({box.centre().x, box.bottom - 16}, status, {Font::Sans, 14, theme().muted, Align::Centre});
  paint(picture);
  widgetMemory().places["preview"] = place;
  if (!shown_) return;
  // The last figure that could be made must not pass for this one.
  ImGui::GetWindowDrawList()->AddImage(ImTextureID{texture_.name()}, vectorOf(place.corner()),
                                       vectorOf({place.right, place.bottom}), {0, 0}, {1, 1},
                                       IM_COL32(255, 255, 255, problem_.empty() ? 255 : 60));
}

}  // namespace pitchlab
