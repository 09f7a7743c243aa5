#pragma once

#include <map>
#include <memory>

#include "app/view/drawing/picture.hpp"

struct plutovg_font_face;
struct plutovg_path;

namespace pitchlab {

// The window's fonts without the window: the widths of texts, and their outlines. For one thread at a time.
class Typesetter {
 public:
  // Throws InputError if a font is missing.
  Typesetter();

  double widthOf(std::string_view text, const TextStyle& style);
  // An empty picture that measures with this, and must not outlive it.
  Picture newPicture(double leastTextSize = 0);
  // The font's size as CSS counts it, and how far the baseline lies below the middle of the line.
  static double emOf(const TextStyle& style);
  static double baselineOf(const TextStyle& style);

  // Adds the glyphs from `start` on the baseline. The Chinese font has one weight, so bold ones go to `thin`, to be
  // stroked as well.
  void outline(std::string_view text, const TextStyle& style, Point start, plutovg_path* path, plutovg_path* thin);
  // Whether some character was in no font.
  bool hasLackedGlyphs() const { return hasLackedGlyphs_; }

 private:
  using Face = std::shared_ptr<plutovg_font_face>;
  struct Glyph {
    plutovg_font_face* face = nullptr;
    // In ems.
    double advance = 0;
  };

  const Glyph& glyphOf(Font font, char32_t character);

  std::array<Face, 4> faces_;
  // Loaded when first needed. Null if it is missing.
  std::optional<Face> chinese_;
  std::map<std::pair<Font, char32_t>, Glyph> glyphs_;
  bool hasLackedGlyphs_ = false;
};

}  // namespace pitchlab
