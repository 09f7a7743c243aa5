#include "core/analysis/verify/random_arrays.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/analysis/verify/random_sampling.hpp"
#include "core/base/numbers.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/rules/rules.hpp"
#include "core/engine/texture/mipmap.hpp"

namespace pitchlab {
namespace {

constexpr int64_t kArrayFetches = 32;
constexpr int64_t kSurfaceAccesses = 16;

ElementType anyHalves(Dice& dice) {
  const int channels = dice.oneOf({1, 2, 4});
  return {Scalar::Half, channels, channels > 1};
}

// The calls alone, with any flags and with extents at the limits.
void addArrayCalls(SceneDraft& draft) {
  using enum CallId;
  Dice& dice = draft.dice;
  const CallId call =
      dice.oneOf({CudaMallocArray, CudaMalloc3DArray, CudaMallocMipmappedArray, CudaMallocMipmappedArray});
  Step& step = draft.add(call);
  step.fields = {{"name", "a"}, {"type", draft.anyType(dice.chance(0.9)).name()}};
  step.set("flags", constantName(Role::ArrayFlags, dice.between(0, dice.oneOf({3, 7, 15}))));
  Extent extent{dice.oneOf({4, 4, 4, 1, 0}), dice.oneOf({4, 4, 0, 3}), dice.oneOf({0, 0, 1, 6, 6, 12})};
  if (dice.chance(0.4))
    extent.at(static_cast<size_t>(dice.between(0, 2))) =
        dice.oneOf({2046, 2048, 2052, 16384, 32768}) + dice.between(0, 1);
  setNumber(step, {Role::Width}, extent[0]);
  setNumber(step, {Role::Height}, extent[1]);
  setNumber(step, {Role::Depth}, extent[2]);
  setNumber(step, {Role::Level}, dice.oneOf({0, 1, 2, 3, 99}));
  const bool isMipmapped = call == CudaMallocMipmappedArray;
  if (isMipmapped) {
    draft.add(CudaGetMipmappedArrayLevel).fields = {
        {"name", "level"}, {"mipmappedArray", "a"}, {"level", std::to_string(dice.between(0, 3))}};
  }
  Step& object = draft.add(dice.oneOf({CudaCreateSurfaceObject, CudaCreateTextureObject}));
  const bool isOnWhole = isMipmapped && dice.chance(0.5);
  object.fields = {{"name", "object"}, {"array", isMipmapped && !isOnWhole ? "level" : "a"}};
  object.set("resType",
             constantName(Role::ResourceType, isOnWhole ? ResourceType::MipmappedArray : ResourceType::Array));
  setNumber(object, {Role::Seamless}, dice.between(0, 1));
  if (isMipmapped && dice.chance(0.3)) draft.add(CudaFreeArray).set("array", "level");
  draft.add(isMipmapped ? CudaFreeMipmappedArray : CudaFreeArray).set(Slot{Role::Array, Side::Destination}, "a");
}

// Makes and fills an array of any kind, and a kernel that samples it, or reads and writes it as a surface.
class ArrayMaker {
 public:
  explicit ArrayMaker(SceneDraft& draft) : draft_(draft) {}

  void addTexture() {
    addArray(0);
    const bool isCube = flags_.has(ArrayFlag::Cubemap);
    Step& texture = draft_.add(CallId::CudaCreateTextureObject);
    texture.fields = {{"name", "tex"}, {"array", "a"}};
    texture.set("resType",
                constantName(Role::ResourceType, levels_ > 0 ? ResourceType::MipmappedArray : ResourceType::Array));
    sampling_.setSampler(texture);
    sampling_.isNormalized = sampling_.isNormalized || levels_ > 0;
    if (isCube) setNumber(texture, {Role::Seamless}, dice_.between(0, 1));
    const bool hasGradients = !isCube && dice_.chance(0.15);
    if (levels_ > 0 || dice_.chance(0.2)) setMipmapping(texture, hasGradients);
    const auto plan = planScene(draft_.scene);
    if (plan && !plan->textures.empty()) addFetches(plan->textures.front(), hasGradients);
  }

  void addSurface() {
    addArray(dice_.chance(0.8) ? static_cast<uint8_t>(ArrayFlag::SurfaceLoadStore) : uint8_t{0});
    draft_.add(CallId::CudaCreateSurfaceObject).fields = {
        {"name", "surface"}, {"resType", "cudaResourceTypeArray"}, {"array", sampling_.buffer.name}};
    const Extent size = sampling_.buffer.size;
    const Bytes row = sampling_.buffer.type.size() * size[0];
    ElementType type = draft_.anyType(true);
    while (!(row % type.size()).isZero()) type = draft_.anyType(true);
    const std::string mode = dice_.oneOf({"Zero", "Clamp", "Trap"});
    const int64_t margin = mode == "Trap" ? 0 : 2;
    std::vector<double> places;
    for (int64_t i = 0; i <= kSurfaceAccesses; ++i) {
      const int64_t x = dice_.between(-margin, row / type.size() - 1 + margin) * type.size().count;
      places.push_back(static_cast<double>(x));
      for (const int64_t side : {size[1], size[2]})
        places.push_back(static_cast<double>(dice_.between(-margin / 2, side - 1 + margin / 2)));
    }
    const std::string stem = functionName(true, dimensions_, false, flags_.hasLayers());
    const auto at = [&](const std::string& point) {
      return ", " + point + ".x" + (dimensions_ > 1 ? ", " + point + ".y" : "") +
             (dimensions_ > 2 || flags_.hasLayers() ? ", " + point + ".z" : "") + ", cudaBoundaryMode" + mode + ");";
    };
    draft_.scene.source = {
        "__global__ void k(cudaSurfaceObject_t s, const int3* at, " + type.name() + "* out, int n) {",
        "  for (int i = 0; i < n; ++i) {",
        "    out[i] = " + stem + "read<" + type.name() + ">(s" + at("at[i]"),
        "    " + stem + "write(out[i/2], s" + at("at[n - i]"),
        "  }",
        "}"};
    const DraftBuffer points =
        draft_.allocate({{}, Place::Pinned, {Scalar::Int, 3, true}, {kSurfaceAccesses + 1, 1, 1}}, Values::of(places));
    const DraftBuffer out = draft_.allocate({{}, Place::Flat, type, {kSurfaceAccesses, 1, 1}}, {});
    draft_.scene.steps.push_back(
        launchStep("k", 1, 1, {"surface", points.name, out.name, std::to_string(kSurfaceAccesses)}));
  }

 private:
  // Afterwards the sampler's buffer is the last level.
  void addArray(uint8_t otherFlags) {
    DraftBuffer& buffer = sampling_.buffer;
    buffer = {"a", Place::Array, dice_.oneOf<ElementType>({anyHalves(dice_), {Scalar::Float}, draft_.anyType(true)})};
    flags_ = {static_cast<uint8_t>(dice_.oneOf({0, 0, 0, 1, 1, 4, 4, 5}) | otherFlags)};
    const bool isCube = flags_.has(ArrayFlag::Cubemap);
    dimensions_ = isCube ? 2 : static_cast<int>(dice_.between(1, flags_.hasLayers() ? 2 : 3));
    size_ = {dice_.between(1, isCube ? 5 : 9), dimensions_ > 1 ? dice_.between(1, 6) : 1,
             dimensions_ > 2 || flags_.has(ArrayFlag::Layered) ? dice_.between(1, isCube ? 2 : 4) : 1};
    if (isCube) size_ = {size_[0], size_[0], size_[2] * kCubeFaces};
    const auto longest = static_cast<uint64_t>(std::max({size_[0], size_[1], dimensions_ > 2 ? size_[2] : 1}));
    const int allLevels = std::numeric_limits<uint64_t>::digits - std::countl_zero(longest);
    if (dice_.chance(0.6)) levels_ = dice_.between(1, 2) == 1 ? std::min(2, allLevels) : allLevels;

    Step& step = draft_.add(levels_ > 0 ? CallId::CudaMallocMipmappedArray : CallId::CudaMalloc3DArray);
    step.fields = {{"name", "a"}, {"type", buffer.type.name()}, {"flags", constantName(Role::ArrayFlags, flags_.bits)}};
    setNumber(step, {Role::Width}, size_[0]);
    setNumber(step, {Role::Height}, dimensions_ > 1 ? size_[1] : 0);
    setNumber(step, {Role::Depth}, dimensions_ > 2 || flags_.hasLayers() ? size_[2] : 0);
    setNumber(step, {Role::Level}, levels_);
    for (int level = 0; level < std::max(levels_, 1); ++level) {
      buffer.size = sizeOfLevel(size_, flags_, level);
      if (levels_ > 0) {
        buffer.name = "level" + std::to_string(level);
        draft_.add(CallId::CudaGetMipmappedArrayLevel).fields = {
            {"name", buffer.name}, {"mipmappedArray", "a"}, {"level", std::to_string(level)}};
      }
      draft_.upload(buffer, sampling_.texels());
    }
  }

  void setMipmapping(Step& texture, bool hasGradients) {
    // To blend integers between two levels is not modelled.
    const bool givesFloats =
        isFloating(sampling_.buffer.type.scalar) || texture.field("readMode") == "cudaReadModeNormalizedFloat";
    const auto setReal = [&](const char* path, double usual, double low, double high) {
      texture.set(path, exactText(asShortFloat(dice_.chance(0.7) ? usual : dice_.real(low, high))));
    };
    texture.set("mipmapFilterMode", constantName(Role::Filter, givesFloats && dice_.chance(0.75)));
    setReal("mipmapLevelBias", 0, -2, 2);
    setReal("minMipmapLevelClamp", 0, -1, 2);
    setReal("maxMipmapLevelClamp", 9, -1, 3);
    if (dice_.chance(0.25)) setNumber(texture, {Role::Anisotropy}, hasGradients ? 1 : dice_.between(1, 17));
    if (dice_.chance(0.3)) setNumber(texture, {Role::ExactTrilinear}, 1);
  }

  // Each fetch has x, y and z, a layer, a level of detail, and two gradients of three.
  void addPoint(std::vector<double>& numbers) {
    // Directions with equal parts meet the cube's edges and corners.
    const bool hasTies = dice_.chance(0.3);
    for (const int64_t side : size_) {
      const double part = hasTies ? dice_.oneOf({-1.0, 1.0, 0.0, 0.5}) : asShortFloat(dice_.real(-2, 2));
      numbers.push_back(flags_.has(ArrayFlag::Cubemap) ? part : sampling_.anyCoordinate(static_cast<double>(side)));
    }
    numbers.push_back(static_cast<double>(dice_.between(-1, 4)));
    const double level = dice_.real(-1, levels_);
    numbers.push_back(dice_.chance(0.2) ? std::round(level * 2) / 2 : asShortFloat(level));
    for (int i = 0; i < 6; ++i) numbers.push_back(asShortFloat(dice_.real(-0.5, 0.5)));
  }

  void addFetches(const Texture& texture, bool hasGradients) {
    constexpr std::array kPlaces{"p[0]", "p[0], p[1]", "p[0], p[1], p[2]"};
    constexpr std::array kGradients{", p[5], p[8]", ", make_float2(p[5], p[6]), make_float2(p[8], p[9])",
                                    ", make_float4(p[5], p[6], p[7], 0), make_float4(p[8], p[9], p[10], 0)"};
    const size_t axis = flags_.has(ArrayFlag::Cubemap) ? 2 : static_cast<size_t>(dimensions_ - 1);
    ElementType type = texture.resultType();
    std::string function = functionFor(texture);
    std::string arguments = std::string(kPlaces.at(axis)) + (flags_.has(ArrayFlag::Layered) ? ", (int)p[3]" : "");
    if (fetchFor(texture) == CallId::Tex2D && dice_.chance(levels_ > 0 ? 0.2 : 0.8)) {
      function += "gather";
      arguments += ", " + std::to_string(dice_.between(0, type.channels - 1));
      type = {type.scalar == Scalar::Char ? Scalar::SignedChar : type.scalar, 4, true};
    } else if (hasGradients) {
      function += "Grad";
      arguments += kGradients.at(axis);
    } else if (dice_.chance(levels_ > 0 ? 0.85 : 0.2)) {
      function += "Lod";
      arguments += ", p[4]";
    }
    draft_.scene.source = {"__global__ void k(cudaTextureObject_t tex, const float* all, " + type.name() + "* out) {",
                           "  const float* p = all + 11*threadIdx.x;",
                           "  out[threadIdx.x] = " + function + "<" + type.name() + ">(tex, " + arguments + ");", "}"};
    std::vector<double> numbers;
    for (int64_t i = 0; i < kArrayFetches; ++i) addPoint(numbers);
    const DraftBuffer points =
        draft_.allocate({{}, Place::Pinned, {Scalar::Float}, {11, kArrayFetches, 1}}, Values::of(numbers));
    const DraftBuffer out = draft_.allocate({{}, Place::Flat, type, {kArrayFetches, 1, 1}}, {});
    draft_.scene.steps.push_back(launchStep("k", 1, kArrayFetches, {"tex", points.name, out.name}));
  }

  SceneDraft& draft_;
  Dice& dice_ = draft_.dice;
  SamplingMaker sampling_{draft_};
  ArrayFlags flags_;
  int dimensions_ = 0;
  // Of level 0, with the layers or faces as its depth.
  Extent size_{};
  // 0 for an array that is not mipmapped.
  int levels_ = 0;
};

}  // namespace

Scene randomArrayScene(uint64_t seed, uint64_t index, Compiler& compiler) {
  // The other sorts of scene draw from the lowest and the highest streams.
  SceneDraft draft(seed, index + (uint64_t{1} << 62U));
  const double kind = draft.dice.real(0, 1);
  if (kind < 0.2) {
    addArrayCalls(draft);
  } else if (kind < 0.3) {
    SamplingMaker{draft}.add(anyHalves(draft.dice));
  } else if (kind < 0.45) {
    ArrayMaker(draft).addSurface();
  } else {
    ArrayMaker(draft).addTexture();
  }
  return withCompiledSource(std::move(draft.scene), compiler);
}

}  // namespace pitchlab
