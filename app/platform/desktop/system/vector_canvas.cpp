#include "app/figure/output/vector_canvas.hpp"
#include <plutovg.h>
#include <algorithm>
#include <array>
#include <bit>
#include <numbers>

namespace pitchlab {
namespace {

// Owns one of plutovg's objects.
template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

float narrow(double value) { return static_cast<float>(value); }

void setColour(plutovg_canvas_t* canvas, Colour colour) {
  const auto unit = [](uint8_t channel) { return static_cast<float>(channel) / 255; };
  plutovg_canvas_set_rgba(canvas, unit(colour.red), unit(colour.green), unit(colour.blue), unit(colour.alpha));
}

std::array<float, 5> metricsOf(plutovg_font_face_t* face, char32_t character) {
  float advance = 0;
  plutovg_rect_t box{};
  plutovg_font_face_get_glyph_metrics(face, 1, character, &advance, nullptr, &box);
  return {advance, box.x, box.y, box.w, box.h};
}

}  // namespace

struct FontFace::State {
  Owned<plutovg_font_face_t> face;
};

std::shared_ptr<const FontFace> FontFace::load(const std::string& path) {
  auto loaded = std::make_shared<FontFace>();
  loaded->state = std::make_unique<State>(
      Owned<plutovg_font_face_t>(plutovg_font_face_load_from_file(path.c_str(), 0), plutovg_font_face_destroy));
  return loaded->state->face ? loaded : nullptr;
}

FontFace::~FontFace() = default;

// plutovg gives one and the same box for all that a font lacks.
bool FontFace::has(char32_t character) const {
  constexpr char32_t kUnassigned = 0xE0FFF;
  return metricsOf(state->face.get(), character) != metricsOf(state->face.get(), kUnassigned);
}

double FontFace::advanceOf(char32_t character) const { return metricsOf(state->face.get(), character).front(); }

struct VectorCanvas::State {
  // In plutovg's own format until the end.
  Image image;
  unsigned char* bytes = reinterpret_cast<unsigned char*>(image.pixels.data());
  Owned<plutovg_surface_t> surface{plutovg_surface_create_for_data(bytes, image.width, image.height, image.width * 4),
                                   plutovg_surface_destroy};
  Owned<plutovg_canvas_t> owner{plutovg_canvas_create(surface.get()), plutovg_canvas_destroy};
  plutovg_canvas_t* canvas = owner.get();
};

VectorCanvas::VectorCanvas(int width, int height, double scale, std::optional<Colour> background)
    : state_(std::make_unique<State>(Image(width, height))) {
  plutovg_canvas_t* canvas = state_->canvas;
  if (background) {
    setColour(canvas, *background);
    plutovg_canvas_paint(canvas);
  }
  plutovg_canvas_scale(canvas, narrow(scale), narrow(scale));
  plutovg_canvas_set_line_join(canvas, PLUTOVG_LINE_JOIN_ROUND);
  plutovg_canvas_save(canvas);
}

VectorCanvas::~VectorCanvas() = default;

void VectorCanvas::moveTo(Point point) { plutovg_canvas_move_to(state_->canvas, narrow(point.x), narrow(point.y)); }
void VectorCanvas::lineTo(Point point) { plutovg_canvas_line_to(state_->canvas, narrow(point.x), narrow(point.y)); }

void VectorCanvas::addBox(const Box& box, double radius) {
  plutovg_canvas_round_rect(state_->canvas, narrow(box.left), narrow(box.top), narrow(box.width()),
                            narrow(box.height()), narrow(radius), narrow(radius));
}

void VectorCanvas::addGlyph(const FontFace& face, char32_t character, double em, Point start) {
  plutovg_font_face_get_glyph_path(face.state->face.get(), narrow(em), narrow(start.x), narrow(start.y), character,
                                   plutovg_canvas_get_path(state_->canvas));
}

void VectorCanvas::fill(Colour colour) {
  setColour(state_->canvas, colour);
  plutovg_canvas_fill(state_->canvas);
}

void VectorCanvas::stroke(Colour colour, double thickness) {
  setColour(state_->canvas, colour);
  plutovg_canvas_set_line_width(state_->canvas, narrow(thickness));
  plutovg_canvas_stroke(state_->canvas);
}

void VectorCanvas::moveOrigin(Point origin, bool turns) {
  plutovg_canvas_save(state_->canvas);
  plutovg_canvas_translate(state_->canvas, narrow(origin.x), narrow(origin.y));
  if (turns) plutovg_canvas_rotate(state_->canvas, -std::numbers::pi_v<float> / 2);
}

void VectorCanvas::restore() { plutovg_canvas_restore(state_->canvas); }

// plutovg can only narrow a clip, so this goes back to the state that was saved without one.
void VectorCanvas::clip(std::optional<Box> box) {
  plutovg_canvas_restore(state_->canvas);
  plutovg_canvas_save(state_->canvas);
  if (box)
    plutovg_canvas_clip_rect(state_->canvas, narrow(box->left), narrow(box->top), narrow(std::max(box->width(), 0.0)),
                             narrow(std::max(box->height(), 0.0)));
}

void VectorCanvas::putPixels(const Image& pixels, int left, int top) {
  Image& image = state_->image;
  for (int y = 0; y < std::min(pixels.height, image.height - top); ++y) {
    for (int x = 0; x < std::min(pixels.width, image.width - left); ++x) {
      const Colour pixel = pixels.at(x, y);
      const uint32_t argb = 0xFF000000U | uint32_t{pixel.red} << 16U | uint32_t{pixel.green} << 8U | pixel.blue;
      if (pixel.alpha != 0) image.at(left + x, top + y) = std::bit_cast<Colour>(argb);
    }
  }
}

Image VectorCanvas::finish() {
  Image& image = state_->image;
  plutovg_convert_argb_to_rgba(state_->bytes, state_->bytes, image.width, image.height, image.width * 4);
  return std::move(image);
}

}  // namespace pitchlab
