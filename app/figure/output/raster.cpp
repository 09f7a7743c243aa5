#include <cmath>

#include "app/figure/figure_maker.hpp"
#include "app/figure/output/vector_canvas.hpp"
#include "core/base/utf8.hpp"

namespace pitchlab {
namespace {

// Visits the shapes of one layer, and draws each.
struct Rasterizer {
  const Figure& figure;
  const Figure::Layer& layer;
  Typesetter& typesetter;
  CellSource& source;
  VectorCanvas& canvas;
  Box surroundings = figure.surroundings(2000 / figure.scale);
  Box clip = surroundings;

  void paintPath(Colour colour, double thickness) const {
    if (thickness > 0) return canvas.stroke(colour, thickness);
    canvas.fill(colour);
  }

  void operator()(const BoxShape& shape) const {
    const Box box = shape.box.within(surroundings);
    // An outline without an area is still a line.
    if (shape.thickness > 0 ? box.grown(0.1).isEmpty() : box.isEmpty()) return;
    canvas.addBox(box, std::min({shape.rounding, box.width() / 2, box.height() / 2}));
    paintPath(shape.colour, shape.thickness);
  }

  void operator()(const PathShape& shape) const {
    for (const Point& point : shape.points) {
      const auto extend = &point == shape.points.data() ? &VectorCanvas::moveTo : &VectorCanvas::lineTo;
      (canvas.*extend)(surroundings.nearestTo(point));
    }
    paintPath(shape.colour, shape.thickness);
  }

  void operator()(const TextShape& shape) const {
    if (!surroundings.contains(shape.at)) return;
    const TextStyle& style = shape.style;
    const std::string text = printable(shape.text);
    // A baseline between two pixels would blur every letter.
    const double across = style.isVertical ? shape.at.x : shape.at.y;
    const double baseline = std::round((across + Typesetter::baselineOf(style)) * figure.scale) / figure.scale - across;
    canvas.moveOrigin(shape.at, style.isVertical);
    typesetter.paint(text, style, {-style.shareBefore() * typesetter.widthOf(text, style), baseline}, canvas);
    canvas.restore();
  }

  // Cells are opaque and lie on whole pixels, so they are copied.
  void operator()(CellsShape shape) const {
    shape.box = shape.box.within(clip).within(Box::at({}, figure.size));
    const PixelBox box = pixelBoxOf(shape, figure.scale);
    if (box.width <= 0 || box.height <= 0) return;
    canvas.putPixels(cellsImage(shape, layer.subject, figure.scale, source), box.left, box.top);
  }

  void operator()(const ClipShape& shape) {
    clip = shape.box.value_or(surroundings).within(surroundings);
    canvas.clip(shape.box ? std::optional(clip) : std::nullopt);
  }
};

}  // namespace

Image FigureMaker::draw(const Figure& figure, const FigureSpec& spec) {
  const FigureScope scope(spec);
  VectorCanvas canvas(figure.pixelWidth, figure.pixelHeight, figure.scale,
                      spec.isTransparent ? std::nullopt : std::optional(theme().canvas));
  for (const Figure::Layer& layer : figure.layers) {
    Rasterizer rasterizer{figure, layer, typesetter_, *cells_, canvas};
    for (const Shape& shape : layer.picture.shapes()) std::visit(rasterizer, shape);
    rasterizer(ClipShape{});
  }
  return canvas.finish();
}

}  // namespace pitchlab
