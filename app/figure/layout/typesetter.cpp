#include "app/figure/layout/typesetter.hpp"

#include <plutovg.h>

#include "app/view/drawing/font_files.hpp"
#include "core/base/text.hpp"
#include "core/base/utf8.hpp"

namespace pitchlab {
namespace {

// DejaVu's, in ems.
constexpr double kAscent = 0.928;
constexpr double kLineHeight = 1.164;

std::array<float, 5> metricsOf(plutovg_font_face_t* face, char32_t character) {
  float advance = 0;
  plutovg_rect_t box{};
  plutovg_font_face_get_glyph_metrics(face, 1, character, &advance, nullptr, &box);
  return {advance, box.x, box.y, box.w, box.h};
}

// Whether the font has a glyph for the character. It gives one and the same box for all that it lacks.
bool has(plutovg_font_face_t* face, char32_t character) {
  constexpr char32_t kUnassigned = 0xE0FFF;
  return face != nullptr && metricsOf(face, character) != metricsOf(face, kUnassigned);
}

// Null if the font is missing.
std::shared_ptr<plutovg_font_face_t> load(std::string_view file) {
  const auto path = findFontFile(file);
  return {path ? plutovg_font_face_load_from_file(path->c_str(), 0) : nullptr, plutovg_font_face_destroy};
}

}  // namespace

Typesetter::Typesetter() {
  for (size_t i = 0; i < faces_.size(); ++i) {
    faces_.at(i) = load(kFontFiles.at(i));
    if (!faces_.at(i)) throw InputError(tr("figure.no_font", kFontFiles.at(i)));
  }
}

const Typesetter::Glyph& Typesetter::glyphOf(Font font, char32_t character) {
  const auto [entry, isNew] = glyphs_.try_emplace({font, character});
  if (!isNew) return entry->second;
  // From the font that was asked for, or else from the plain one, which has more symbols, or else from the Chinese one.
  plutovg_font_face_t* face = faces_.at(static_cast<size_t>(font)).get();
  if (!has(face, character) && has(faces_.front().get(), character)) face = faces_.front().get();
  if (!has(face, character)) {
    if (!chinese_) chinese_ = load(kChineseFontFile);
    if (has(chinese_->get(), character)) face = chinese_->get();
    hasLackedGlyphs_ = hasLackedGlyphs_ || face != chinese_->get();
  }
  return entry->second = {face, metricsOf(face, character).front()};
}

double Typesetter::emOf(const TextStyle& style) { return style.size / kLineHeight; }

double Typesetter::baselineOf(const TextStyle& style) { return emOf(style) * kAscent - style.size / 2; }

double Typesetter::widthOf(std::string_view text, const TextStyle& style) {
  double ems = 0;
  while (!text.empty()) ems += glyphOf(style.font, takeCharacter(text)).advance;
  return ems * emOf(style);
}

Picture Typesetter::newPicture(double leastTextSize) {
  return Picture([this](std::string_view text, const TextStyle& style) { return widthOf(text, style); }, leastTextSize);
}

void Typesetter::outline(std::string_view text, const TextStyle& style, Point start, plutovg_path* path,
                         plutovg_path* thin) {
  while (!text.empty()) {
    const char32_t character = takeCharacter(text);
    const Glyph& glyph = glyphOf(style.font, character);
    const bool isThin = style.isBold() && chinese_ && glyph.face == chinese_->get();
    plutovg_font_face_get_glyph_path(glyph.face, static_cast<float>(emOf(style)), static_cast<float>(start.x),
                                     static_cast<float>(start.y), character, isThin ? thin : path);
    start.x += glyph.advance * emOf(style);
  }
}

}  // namespace pitchlab
