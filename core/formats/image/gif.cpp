#include "core/formats/image/gif.hpp"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <memory>
#include <unordered_map>
#include <utility>

#include "core/base/result.hpp"
#include "core/base/turns.hpp"

namespace pitchlab {
namespace {

// The palette's last place stands for a transparent pixel.
constexpr GifPixelType kClear = 255;
constexpr Colour kNothing{0, 0, 0, 0};
// On a transparent background, a pixel with less alpha is left out.
constexpr uint8_t kFaintestKept = 24;
// By this a later run knows that it may replace the file.
constexpr const char* kComment = "Made with Pitchlab";

struct Palette {
  std::array<GifColorType, 256> colours{};
  // The place of the nearest colour, for each colour of the image.
  std::unordered_map<uint32_t, GifPixelType> places;
};

// Weighted roughly as the eye is sensitive.
int squaredDistance(Colour a, Colour b) {
  const auto square = [](int difference) { return difference * difference; };
  return 2 * square(a.red - b.red) + 4 * square(a.green - b.green) + square(a.blue - b.blue);
}

// Again and again adds the colour that is worst served, by its frequency and its distance from those chosen so far. So
// flat colours stay exact. giflib's own quantizer keeps five bits, which would turn white grey.
Palette paletteFor(const Image& image) {
  struct Shade {
    uint32_t bits = 0;
    double weight = 0;
    int distance = 1 << 30;
  };
  std::unordered_map<uint32_t, int64_t> counts;
  for (const Colour pixel : image.pixels) {
    if (pixel.alpha != 0) ++counts[std::bit_cast<uint32_t>(pixel)];
  }
  std::vector<Shade> shades;
  shades.reserve(counts.size());
  for (const auto& [bits, count] : counts) shades.push_back({bits, std::pow(static_cast<double>(count), 0.75)});
  std::ranges::sort(shades, {}, &Shade::bits);

  Palette palette;
  for (size_t place = 0; place < std::min<size_t>(kClear, shades.size()); ++place) {
    const Shade worst = std::ranges::max(shades, {}, [](const Shade& shade) { return shade.weight * shade.distance; });
    const auto chosen = std::bit_cast<Colour>(worst.bits);
    palette.colours.at(place) = {chosen.red, chosen.green, chosen.blue};
    for (Shade& shade : shades) {
      const int distance = squaredDistance(chosen, std::bit_cast<Colour>(shade.bits));
      if (distance >= shade.distance) continue;
      shade.distance = distance;
      palette.places[shade.bits] = static_cast<GifPixelType>(place);
    }
  }
  return palette;
}

Colour laidOn(Colour matte, Colour pixel) {
  const auto mix = [&](int below, int above) {
    return static_cast<uint8_t>((above * pixel.alpha + below * (255 - pixel.alpha) + 127) / 255);
  };
  return {mix(matte.red, pixel.red), mix(matte.green, pixel.green), mix(matte.blue, pixel.blue)};
}

int appendToGif(GifFileType* gif, const GifByteType* bytes, int count) {
  static_cast<std::string*>(gif->UserData)->append(reinterpret_cast<const char*>(bytes), static_cast<size_t>(count));
  return count;
}

void require(const GifFileType* gif, int status) {
  if (status != GIF_OK) throw InputError(GifErrorString(gif->Error));
}

void putHeader(GifFileType* gif, int width, int height) {
  EGifSetGifVersion(gif, true);
  require(gif, EGifPutScreenDesc(gif, width, height, 8, 0, nullptr));
  // The extension that says how often to play; 0 is for ever.
  constexpr std::string_view kLooping = "NETSCAPE2.0";
  constexpr std::array<GifByteType, 3> kForEver{1, 0, 0};
  require(gif, EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE));
  require(gif, EGifPutExtensionBlock(gif, kLooping.size(), kLooping.data()));
  require(gif, EGifPutExtensionBlock(gif, kForEver.size(), kForEver.data()));
  require(gif, EGifPutExtensionTrailer(gif));
  require(gif, EGifPutComment(gif, kComment));
}

// Each frame has a palette of its own.
void putFrame(GifFileType* gif, const Image& image, const GraphicsControlBlock& control) {
  std::array<GifByteType, 4> packed{};
  EGifGCBToExtension(&control, packed.data());
  require(gif, EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, packed.size(), packed.data()));
  Palette palette = paletteFor(image);
  const ColorMapObject map{palette.colours.size(), 8, false, palette.colours.data()};
  require(gif, EGifPutImageDesc(gif, 0, 0, image.width, image.height, false, &map));
  for (const Colour pixel : image.pixels)
    require(gif, EGifPutPixel(gif, pixel.alpha == 0 ? kClear : palette.places.at(std::bit_cast<uint32_t>(pixel))));
}

bool isOwnGif(const std::string& path) {
  const std::string start = startOfFile(path);
  return start.starts_with("GIF") && start.find(kComment) != std::string::npos;
}

}  // namespace

const FileKind kGifFile{"file.a_picture", isOwnGif};

std::string encodeGif(size_t frames, Colour matte, bool isTransparent, const std::function<GifFrame(size_t)>& frameAt) {
  std::string file;
  const auto close = [](GifFileType* open) { EGifCloseFile(open, nullptr); };
  std::unique_ptr<GifFileType, decltype(close)> gif(EGifOpen(&file, appendToGif, nullptr));
  if (!gif) throw std::bad_alloc();
  // What a viewer shows after the frames so far.
  std::vector<Colour> shown;
  for (size_t index = 0; index < frames; ++index) {
    letWindowDraw();
    GifFrame frame = frameAt(index);
    if (index == 0) putHeader(gif.get(), frame.image.width, frame.image.height);
    // An opaque frame leaves clear what it does not change, which packs well.
    shown.resize(frame.image.pixels.size(), kNothing);
    for (size_t i = 0; i < shown.size(); ++i) {
      Colour& pixel = frame.image.pixels[i];
      const Colour solid = laidOn(matte, pixel);
      const bool isClear = isTransparent ? pixel.alpha < kFaintestKept : std::exchange(shown[i], solid) == solid;
      pixel = isClear ? kNothing : solid;
    }
    // A transparent frame must not show the one before it. GIF counts time in hundredths of a second.
    const int disposal = isTransparent ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT;
    putFrame(gif.get(), frame.image, {disposal, false, static_cast<int>(frame.duration.count() / 10), kClear});
  }
  // Closing writes the file's end.
  gif.reset();
  return file;
}

}  // namespace pitchlab
