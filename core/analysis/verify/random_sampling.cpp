#include "core/analysis/verify/random_sampling.hpp"

#include <cmath>
#include <limits>

#include "core/base/numbers.hpp"

namespace pitchlab {
namespace {

constexpr int kSamples = 48;
constexpr int64_t kMostListedScalars = 1200;
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

}  // namespace

void SamplingMaker::add(const std::optional<ElementType>& type) {
  chooseBuffer();
  buffer.type = type.value_or(buffer.type);
  buffer = draft.allocate(buffer, texels());
  Step& texture = draft.add(CallId::CudaCreateTextureObject);
  texture.set("name", "tex");
  const CallId function = setResource(texture);
  setSampler(texture);
  std::vector<Coordinate> coordinates(kSamples);
  for (Coordinate& at : coordinates) {
    for (size_t axis = 0; axis < fetchDimensions(function); ++axis) {
      at.at(axis) =
          function == CallId::Tex1Dfetch ? anyIndex() : anyCoordinate(static_cast<double>(buffer.size.at(axis)));
    }
  }
  Step& fetch = draft.add(function);
  fetch.fields = {{"tex", "tex"}, {"name", "out"}};
  fetch.at = SharedList(std::move(coordinates));
  if (buffer.place == Place::Array && dice.chance(0.2)) draft.add(CallId::CudaFreeArray).set("array", buffer.name);
}

void SamplingMaker::chooseBuffer() {
  buffer.type = dice.chance(0.25) ? ElementType{Scalar::Float} : draft.anyType(!draft.isWrong(1));
  buffer.place = dice.oneOf({Place::Array, Place::Array, Place::Array, Place::Pitched, Place::Pitched, Place::Flat});
  if (draft.isWrong(0.2)) buffer.place = Place::Pinned;
  buffer.size = {dice.between(1, 12), dice.between(1, 6), 1};
  if (buffer.place == Place::Array && dice.chance(0.35)) buffer.size[2] = dice.between(2, 4);
  if (buffer.place == Place::Array && dice.chance(0.2)) buffer.size[1] = buffer.size[2] = 1;
  if (!dice.chance(0.2)) return;
  // Now and then a large one, up to the device's limits and just beyond.
  const int64_t limit = dice.oneOf({8192, 16384, 32768, 65536}) + dice.between(0, 1);
  buffer.size = dice.oneOf<Extent>({{dice.between(13, 3000), dice.between(1, 2), 1},
                                    {dice.between(1, 3), dice.between(13, 700), 1},
                                    {dice.between(13, 300), dice.between(13, 300), 1},
                                    {dice.oneOf<int64_t>({limit, 70001, 131072}), dice.between(1, 3), 1},
                                    {dice.between(1, 5), dice.oneOf({8192, 8193, 16385}), 1},
                                    {dice.between(13, 40), dice.between(13, 40), buffer.size[2] * 9 - 8}});
}

// A texture's texels share one style: extremes, infinities and NaNs, whole numbers, or any size.
double SamplingMaker::anyFloat(int64_t style) {
  if (style == 0) return dice.oneOf({1e-40, -3e-39, 1e-38, 2e-38, 0.0, -0.0, 3e38, -3e38, 1.0, 1.5});
  if (style == 1) return dice.oneOf({kInfinity, -kInfinity, kNotANumber, 0.0, 1.0, 2.0, -3.0, 4.0, 5.0, 6.0, 7.0});
  if (style > 5) return static_cast<double>(dice.between(-99, 99));
  const double scale = std::ldexp(1, static_cast<int>(dice.between(-20, 20)));
  return asShortFloat(dice.real(-1, 1) * scale);
}

Values SamplingMaker::texels() {
  const int64_t count = buffer.size[0] * buffer.size[1] * buffer.size[2] * buffer.type.channels;
  if (count > kMostListedScalars) return {Values::Form::Index, 0, {}};
  const Scalar scalar = buffer.type.scalar;
  const int64_t style = dice.between(0, 9);
  const int64_t half = int64_t{1} << (std::min<int64_t>(sizeOf(scalar).count, 4) * 8 - 1);
  std::vector<double> scalars(static_cast<size_t>(count));
  for (double& value : scalars) {
    const int64_t bits =
        dice.chance(0.6) ? dice.between(0, 2 * half - 1) : dice.oneOf<int64_t>({0, half - 1, half, half + 1});
    value = isFloating(scalar) ? anyFloat(style) : convertedTo(scalar, static_cast<double>(bits));
  }
  return Values::of(std::move(scalars));
}

// Gives the fetch function that suits the resource.
CallId SamplingMaker::setResource(Step& texture) {
  const auto [width, height, depth] = buffer.size;
  if (buffer.place == Place::Array) {
    texture.set("resType", "cudaResourceTypeArray");
    texture.set("array", draft.isWrong(0.2) ? "NULL" : buffer.name);
    if (depth > 1) return CallId::Tex3D;
    return buffer.isOneDimensional ? CallId::Tex1D : CallId::Tex2D;
  }
  const int64_t offset = draft.isWrong(0.5) ? dice.oneOf({1, 32, 256, 512}) : 0;
  texture.set("devPtr", offset == 0 ? buffer.name : "(char*)" + buffer.name + " + " + std::to_string(offset));
  if (buffer.place == Place::Flat && !draft.isWrong(1)) {
    texture.set("resType", "cudaResourceTypeLinear");
    setNumber(texture, {Role::ResourceSize},
              draft.maybeWrong(buffer.pitch * height, {int64_t{1} << 30, int64_t{1} << 31}));
    return CallId::Tex1Dfetch;
  }
  texture.set("resType", "cudaResourceTypePitch2D");
  setNumber(texture, {Role::Width}, draft.maybeWrong(width, {600, 131072, 131073}));
  setNumber(texture, {Role::Height}, draft.maybeWrong(height, {65000, 65001}));
  setNumber(texture, {Role::Pitch, Side::Source}, draft.maybeWrong(buffer.pitch, {32, 48, 2097120, 2097152}));
  return CallId::Tex2D;
}

void SamplingMaker::setSampler(Step& texture) {
  const Scalar scalar = buffer.type.scalar;
  const bool readsNormalized =
      ((sizeOf(scalar) <= Bytes(2) && !isFloating(scalar)) || draft.isWrong(1)) && dice.chance(0.7);
  const bool filters = (isFloating(scalar) || readsNormalized || draft.isWrong(1)) && dice.chance(0.65);
  isNormalized = dice.chance(0.5);
  texture.set("readMode", constantName(Role::ReadMode, readsNormalized));
  texture.set("filterMode", constantName(Role::Filter, filters));
  setNumber(texture, {Role::Normalized}, isNormalized ? 1 : 0);
  for (int axis = 0; axis < 3; ++axis) {
    texture.set(Slot{Role::AddressMode, Side::Neither, axis}, constantName(Role::AddressMode, dice.between(0, 3)));
  }
  const int channels = dice.chance(0.7) ? 4 : 0;
  for (int channel = 0; channel < channels; ++channel) {
    const double colour = dice.oneOf({dice.real(-1.2, 1.2), static_cast<double>(dice.between(-3, 9)), 0.5, 300.0});
    texture.set(Slot{Role::Border, Side::Neither, channel}, exactText(asShortFloat(colour)));
  }
}

double SamplingMaker::anyIndex() {
  const int64_t count = buffer.size[0] * buffer.size[1];
  if (dice.chance(0.8)) return static_cast<double>(dice.between(-2, count + 2));
  return static_cast<double>(
      dice.oneOf<int64_t>({count, -count, 1 << 27, 1 << 28, (1 << 28) + 1, 1 << 30, INT32_MAX, INT32_MIN}));
}

// Anywhere near the texture, or else on a texel's edge or centre, halfway between two of the filter's 256 weights,
// far away, or a special value.
double SamplingMaker::anyCoordinate(double size) {
  const double kind = dice.real(0, 1);
  double texels = dice.real(-size, 2 * size);
  if (kind < 0.25) {
    texels = std::round(texels * 2) / 2;
  } else if (kind < 0.37) {
    texels = std::round(texels * 512) / 512;
  } else if (kind < 0.43) {
    texels = std::ldexp(texels, static_cast<int>(dice.between(3, kind < 0.41 ? 30 : 100)));
  } else if (kind < 0.47) {
    return dice.oneOf({1e-40, -1e-40, -1e-20, -0.0, kInfinity, -kInfinity, kNotANumber});
  }
  return asShortFloat(isNormalized ? texels / size : texels);
}

void addRandomSampling(SceneDraft& draft) { SamplingMaker{draft}.add({}); }

}  // namespace pitchlab
