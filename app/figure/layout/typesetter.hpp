#pragma once

#include <map>
#include <memory>

#include "app/figure/output/vector_canvas.hpp"
#include "app/view/drawing/picture.hpp"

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

  // From `start` on the baseline.
  void paint(std::string_view text, const TextStyle& style, Point start, VectorCanvas& canvas);
  // Whether some character was in no font.
  bool hasLackedGlyphs() const { return hasLackedGlyphs_; }

 private:
  using Face = std::shared_ptr<const FontFace>;
  struct Glyph {
    const FontFace* face = nullptr;
    // In ems.
    double advance = 0;
    bool isChinese = false;
  };

  const FontFace* chineseFaceWith(char32_t character);
  const Glyph& glyphOf(Font font, char32_t character);

  std::array<Face, 4> faces_;
  // By path. Each is loaded when first needed, and null if it is no font.
  std::map<std::string, Face> chinese_;
  std::map<std::pair<Font, char32_t>, Glyph> glyphs_;
  bool hasLackedGlyphs_ = false;
};

}  // namespace pitchlab
