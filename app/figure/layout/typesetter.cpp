#include "app/figure/layout/typesetter.hpp"

#include "app/view/drawing/font_files.hpp"
#include "core/base/text.hpp"
#include "core/base/turns.hpp"
#include "core/base/utf8.hpp"

namespace pitchlab {
namespace {

// DejaVu's, in ems.
constexpr double kAscent = 0.928;
constexpr double kLineHeight = 1.164;

}  // namespace

Typesetter::Typesetter() {
  for (size_t i = 0; i < faces_.size(); ++i) {
    if (const auto path = findFontFile(kFontFiles.at(i))) faces_.at(i) = FontFace::load(*path);
    if (!faces_.at(i)) throw InputError(tr("figure.no_font", kFontFiles.at(i)));
  }
}

// Null if there is none.
const FontFace* Typesetter::chineseFaceWith(char32_t character) {
  for (const std::string& path : chineseFontFiles()) {
    if (!chinese_.contains(path)) chinese_[path] = FontFace::load(path);
    if (const Face& face = chinese_[path]; face && face->has(character)) return face.get();
  }
  if (fetchGlyph(character)) throw StillOnItsWay();
  return nullptr;
}

// From the font that was asked for, or else from the plain one, which has more symbols, or else from the Chinese one.
const Typesetter::Glyph& Typesetter::glyphOf(Font font, char32_t character) {
  if (const auto known = glyphs_.find({font, character}); known != glyphs_.end()) return known->second;
  const FontFace* face = faces_.at(static_cast<size_t>(font)).get();
  if (!face->has(character) && faces_.front()->has(character)) face = faces_.front().get();
  const FontFace* chinese = face->has(character) ? nullptr : chineseFaceWith(character);
  if (chinese != nullptr) face = chinese;
  hasLackedGlyphs_ = hasLackedGlyphs_ || !face->has(character);
  return glyphs_[{font, character}] = {face, face->advanceOf(character), chinese != nullptr};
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

void Typesetter::paint(std::string_view text, const TextStyle& style, Point start, VectorCanvas& canvas) {
  const auto addGlyphs = [&](bool thinOnes) {
    Point at = start;
    for (std::string_view rest = text; !rest.empty();) {
      const char32_t character = takeCharacter(rest);
      const Glyph& glyph = glyphOf(style.font, character);
      if ((glyph.isChinese && style.isBold()) == thinOnes) canvas.addGlyph(*glyph.face, character, emOf(style), at);
      at.x += glyph.advance * emOf(style);
    }
  };
  addGlyphs(false);
  canvas.fill(style.colour);
  if (!style.isBold()) return;
  // The Chinese font has one weight, so its bold glyphs are stroked as well.
  addGlyphs(true);
  canvas.fill(style.colour);
  addGlyphs(true);
  canvas.stroke(style.colour, style.size * 0.035);
}

}  // namespace pitchlab
