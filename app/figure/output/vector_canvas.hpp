#pragma once

#include <memory>
#include <optional>
#include <string>
#include "app/view/drawing/geometry.hpp"
#include "core/formats/image/image.hpp"

// What a figure needs of a graphics library. The platform defines it: with plutovg, or with the browser's own canvas.
namespace pitchlab {

// A TrueType font.
class FontFace {
 public:
  // Null if the file is no font.
  static std::shared_ptr<const FontFace> load(const std::string& path);
  ~FontFace();

  bool has(char32_t character) const;
  // In ems.
  double advanceOf(char32_t character) const;

  struct State;
  std::unique_ptr<State> state;
};

// Paints smooth shapes into an image, with no window and no GPU. Shapes are added to one path, which filling or
// stroking uses up. Lines have round joins.
class VectorCanvas {
 public:
  // Everything is drawn `scale` times as large. Without a background, the image starts transparent.
  VectorCanvas(int width, int height, double scale, std::optional<Colour> background);
  ~VectorCanvas();

  void moveTo(Point point);
  void lineTo(Point point);
  void addBox(const Box& box, double radius);
  // `start` lies on the baseline.
  void addGlyph(const FontFace& face, char32_t character, double em, Point start);
  void fill(Colour colour);
  void stroke(Colour colour, double thickness);

  // Until restore(), coordinates count from there, and are turned to read upwards if that is asked for.
  void moveOrigin(Point origin, bool turns);
  void restore();
  // In the place of the one before.
  void clip(std::optional<Box> box);
  // Copies all that are not transparent, to a place in real pixels.
  void putPixels(const Image& pixels, int left, int top);

  Image finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pitchlab
