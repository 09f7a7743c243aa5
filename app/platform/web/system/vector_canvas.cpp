#include "app/figure/output/vector_canvas.hpp"
#include <deque>
#include <span>
#include <vector>
#include "app/platform/web/host.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"

// Dear ImGui keeps its copy of this library to itself.
#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <imstb_truetype.h>

namespace pitchlab {
namespace {

// page/painter.js has the same list.
enum class Command : uint8_t { Scale, Move, Line, Curve, Box, Fill, Stroke, Origin, Restore, Clip, Unclip, Pixels };

double numberOf(uint8_t channel) { return channel; }

}  // namespace

struct FontFace::State {
  std::string file;
  stbtt_fontinfo font = {};

  int glyphOf(char32_t character) const { return stbtt_FindGlyphIndex(&font, static_cast<int>(character)); }
};

std::shared_ptr<const FontFace> FontFace::load(const std::string& path) {
  auto file = readFile(path);
  if (!file) return nullptr;
  auto loaded = std::make_shared<FontFace>();
  State& own = *(loaded->state = std::make_unique<State>(std::move(*file)));
  return stbtt_InitFont(&own.font, reinterpret_cast<const unsigned char*>(own.file.data()), 0) != 0 ? loaded : nullptr;
}

FontFace::~FontFace() = default;

bool FontFace::has(char32_t character) const { return state->glyphOf(character) != 0; }

double FontFace::advanceOf(char32_t character) const {
  int units = 0;
  stbtt_GetGlyphHMetrics(&state->font, state->glyphOf(character), &units, nullptr);
  return static_cast<float>(units) * stbtt_ScaleForMappingEmToPixels(&state->font, 1);
}

// The commands are gathered, and the page carries them out at the end.
struct VectorCanvas::State {
  Image image;
  std::vector<double> commands = {};
  // Those that the commands point to.
  std::deque<Image> patches = {};

  void add(Command command, std::initializer_list<double> arguments = {}) {
    commands.push_back(static_cast<double>(command));
    commands.insert(commands.end(), arguments);
  }

  void paint(Command command, Colour colour, double thickness) {
    add(command,
        {numberOf(colour.red), numberOf(colour.green), numberOf(colour.blue), numberOf(colour.alpha), thickness});
  }
};

VectorCanvas::VectorCanvas(int width, int height, double scale, std::optional<Colour> background)
    : state_(std::make_unique<State>(Image(width, height))) {
  if (background) {
    addBox({0, 0, width * 1.0, height * 1.0}, 0);
    fill(*background);
  }
  state_->add(Command::Scale, {scale});
}

VectorCanvas::~VectorCanvas() = default;

void VectorCanvas::moveTo(Point point) { state_->add(Command::Move, {point.x, point.y}); }
void VectorCanvas::lineTo(Point point) { state_->add(Command::Line, {point.x, point.y}); }

void VectorCanvas::addBox(const Box& box, double radius) {
  state_->add(Command::Box, {box.left, box.top, box.width(), box.height(), std::max(radius, 0.0)});
}

// TrueType has straight lines and quadratic curves, and its y goes up.
void VectorCanvas::addGlyph(const FontFace& face, char32_t character, double em, Point start) {
  const stbtt_fontinfo* font = &face.state->font;
  const double unit = stbtt_ScaleForMappingEmToPixels(font, static_cast<float>(em));
  stbtt_vertex* vertices = nullptr;
  const int count = stbtt_GetGlyphShape(font, face.state->glyphOf(character), &vertices);
  for (const stbtt_vertex& vertex : std::span(vertices, static_cast<size_t>(count))) {
    const Point to = start + Point{vertex.x * unit, -vertex.y * unit};
    const Point control = start + Point{vertex.cx * unit, -vertex.cy * unit};
    if (vertex.type == STBTT_vmove) moveTo(to);
    if (vertex.type == STBTT_vline) lineTo(to);
    if (vertex.type == STBTT_vcurve) state_->add(Command::Curve, {control.x, control.y, to.x, to.y});
  }
  stbtt_FreeShape(font, vertices);
}

void VectorCanvas::fill(Colour colour) { state_->paint(Command::Fill, colour, 0); }
void VectorCanvas::stroke(Colour colour, double thickness) { state_->paint(Command::Stroke, colour, thickness); }

void VectorCanvas::moveOrigin(Point origin, bool turns) {
  state_->add(Command::Origin, {origin.x, origin.y, turns ? 1.0 : 0.0});
}

void VectorCanvas::restore() { state_->add(Command::Restore); }

void VectorCanvas::clip(std::optional<Box> box) {
  state_->add(Command::Unclip);
  if (box) state_->add(Command::Clip, {box->left, box->top, std::max(box->width(), 0.0), std::max(box->height(), 0.0)});
}

void VectorCanvas::putPixels(const Image& pixels, int left, int top) {
  const auto address = reinterpret_cast<uintptr_t>(state_->patches.emplace_back(pixels).pixels.data());
  state_->add(Command::Pixels,
              {static_cast<double>(address), pixels.width * 1.0, pixels.height * 1.0, left * 1.0, top * 1.0});
}

Image VectorCanvas::finish() {
  Image& image = state_->image;
  if (!pitchlabPaint(state_->commands.data(), state_->commands.size(), image.width, image.height, image.pixels.data()))
    throw InputError(tr("web.figure_too_large"));
  return std::move(image);
}

}  // namespace pitchlab
