#include "app/ui/dialogs/gallery_dialog.hpp"

#include <array>

#include "app/ui/widgets/dialog.hpp"
#include "app/ui/widgets/painter.hpp"
#include "core/base/assets.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr int kEmblemCells = 7;
constexpr double kEmblemCell = 10;
constexpr double kCardHeight = 98;

struct GalleryProgram {
  const char* file;
  const char* key;
  // A row of digits for each row of its little picture, from light to dark. A dot is no cell.
  std::string_view emblem;
};

constexpr auto kGallery = std::to_array<GalleryProgram>({
    {"vector_add.cu", "gallery.vector_add", "....... 0112334 ....... 1405142 ....... 1517476 ......."},
    {"transpose.cu", "gallery.transpose", "3999999 5111111 5131111 5111111 5111311 5111111 5111113"},
    {"blur.cu", "gallery.blur", "0000000 0123210 0246420 0369630 0246420 0123210 0000000"},
    {"reduction.cu", "gallery.reduction", "1111111 ....... 3333... ....... 66..... ....... 9......"},
    {"histogram.cu", "gallery.histogram", "...9... ...9... ..797.. ..797.. .47974. .47974. 2479742"},
    {"matrix_product.cu", "gallery.matrix_product", "0004000 0004000 4449444 0004000 0004000 0004000 0004000"},
});

void drawEmblem(Picture& picture, Point corner, std::string_view emblem) {
  for (size_t at = 0; at < emblem.size(); ++at) {
    if (emblem[at] < '0') continue;
    const size_t row = at / (kEmblemCells + 1);
    const Point cell{static_cast<double>(at % (kEmblemCells + 1)), static_cast<double>(row)};
    picture.fill(Box::at(corner + cell * kEmblemCell, {kEmblemCell - 1, kEmblemCell - 1}),
                 mixed(theme().lowValue, theme().highValue, (emblem[at] - '0') / 9.0));
  }
}

bool galleryCard(const GalleryProgram& program, const Box& box) {
  const Control control(program.key);
  const bool isPressed = invisibleButton(program.key, box, ImGuiButtonFlags_EnableNav);
  const bool isHovered = ImGui::IsItemHovered();
  finishControl({control.id, control.label, tr("gallery.choose", program.file)});
  Picture picture = newPicture();
  picture.fill(box, isHovered ? theme().hovered : theme().canvas, 8);
  picture.outline(box, isHovered ? theme().accent : theme().rule, 1, 8);
  drawEmblem(picture, box.corner() + Point{14, 14}, program.emblem);
  const double left = box.left + 28 + kEmblemCells * kEmblemCell;
  picture.fittedText({left, box.top + 21}, control.label, {Font::SansBold, 16, theme().ink}, box.right - left - 8);
  paint(picture);
  const FontScope font(Font::Sans, kSmallTextSize);
  ImGui::SetCursorScreenPos(vectorOf({left, box.top + 35}));
  wrappedText(control.tip, theme().muted, static_cast<float>(box.right - left - 8));
  return isPressed;
}

}  // namespace

void showGallery(const std::function<void(const std::string& name, std::string_view text)>& choose) {
  const auto draw = [choose] {
    wrappedText(tr("gallery.intro"), theme().muted);
    ImGui::Spacing();
    const Point corner = nextCorner();
    const Point stride{(freeWidth() + 10) / 2, kCardHeight + 10};
    const GalleryProgram* chosen = nullptr;
    for (size_t i = 0; i < kGallery.size(); ++i) {
      const size_t row = i / 2;
      const Point at = corner + Point{stride.x * static_cast<double>(i % 2), stride.y * static_cast<double>(row)};
      if (galleryCard(kGallery.at(i), Box::at(at, stride - Point{10, 10}))) chosen = &kGallery.at(i);
    }
    ImGui::SetCursorScreenPos(vectorOf(corner + Point{0, stride.y * kGallery.size() / 2}));
    if (chosen != nullptr) choose(chosen->file, embeddedFile(std::string("assets/gallery/") + chosen->file));
    return cancelButton() || chosen != nullptr;
  };
  showDialog({tr("gallery.title"), draw, 740});
}

}  // namespace pitchlab
