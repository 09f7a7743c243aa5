#include "core/engine/ptx/narrow_operations.hpp"

// The spellings of cvt to and from half, bfloat16, tf32 and fp8.
namespace pitchlab::ptx {
namespace {

constexpr std::array<const char*, 4> kRoundingNames{".rn", ".rz", ".rm", ".rp"};

template <class Format>
uint16_t narrowedBy(Rounding rounding, double value) {
  if (rounding == Rounding::Nearest) return Format::narrowed(value);
  const bool isAway = rounding == (std::signbit(value) ? Rounding::Down : Rounding::Up);
  return Format::narrowed(value, isAway ? SizeRounding::Away : SizeRounding::TowardZero);
}

// Only from a double does a NaN keep its sign and the start of its payload.
template <class Format>
uint16_t narrowedDouble(double value) {
  if (!std::isnan(value)) return Format::narrowed(value);
  const uint64_t payload = std::bit_cast<uint64_t>(quiet(value)) << 12U >> (64 - Format::kFractionBits);
  return static_cast<uint16_t>(payload | Format::kInfinity | (std::signbit(value) ? Format::kSign : 0U));
}

float wholeBy(Rounding rounding, float value) {
  switch (rounding) {
    case Rounding::TowardZero: return std::trunc(value);
    case Rounding::Down: return std::floor(value);
    case Rounding::Up: return std::ceil(value);
    default: return std::nearbyint(value);
  }
}

// Of an integer that may have more bits than a double. Its lowest ones only tell that it is no tie.
template <class Integer>
double withStickyBit(Integer value) {
  constexpr Integer kLost = sizeof(Integer) == 8 ? static_cast<Integer>(0x7FF) : 0;
  const auto near = static_cast<double>(value);
  if (std::abs(near) < 0x1p53 || (value & kLost) == 0) return near;
  return static_cast<double>((value & ~kLost) | (kLost + 1));
}

// Clamps to the integer's range. A NaN gives 0, or in 64 bits only the highest bit.
template <class Integer>
Integer clampedTo(float whole) {
  using Range = std::numeric_limits<Integer>;
  if (std::isnan(whole)) return static_cast<Integer>(sizeof(Integer) < 8 ? 0 : 1ULL << 63U);
  if (whole <= static_cast<float>(Range::min())) return Range::min();
  return whole >= static_cast<float>(Range::max()) ? Range::max() : static_cast<Integer>(whole);
}

void addConversion(Operations& table, const std::string& modifiers, const Operation& operation, Type to, Type from) {
  table["cvt" + modifiers + "." + to.name() + "." + from.name()] = withTypes(operation, to, from);
}

template <class Format, Rounding Mode, class Integer>
void addWithInteger(Operations& table) {
  const std::string mode = kRoundingNames.at(static_cast<size_t>(Mode));
  const auto toInteger = [](uint16_t a) { return clampedTo<Integer>(wholeBy(Mode, Format::widened(a))); };
  const auto fromInteger = [](Integer a) { return narrowedBy<Format>(Mode, withStickyBit(a)); };
  // CUDA's headers convert to bytes in this one way, and never from them.
  if constexpr (sizeof(Integer) > 1 || Mode == Rounding::TowardZero)
    addConversion(table, mode + "i", lanewise(toInteger), typeOf<Integer>(), narrowType<Format>());
  if constexpr (sizeof(Integer) > 1)
    addConversion(table, mode, lanewise(fromInteger), narrowType<Format>(), typeOf<Integer>());
}

template <class Format, Rounding Mode, class... Integers>
void addWithRounding(Operations& table) {
  const std::string mode = kRoundingNames.at(static_cast<size_t>(Mode));
  const Type type = narrowType<Format>();
  (addWithInteger<Format, Mode, Integers>(table), ...);
  const auto whole = [](uint16_t a) { return Format::narrowed(wholeBy(Mode, Format::widened(a))); };
  addConversion(table, mode + "i", lanewise(whole), type, type);
  addConversion(table, mode, lanewise([](float a) { return narrowedBy<Format>(Mode, a); }), type, typeOf<float>());
}

template <class Format, Rounding... Modes>
void addForFormat(Operations& table) {
  (addWithRounding<Format, Modes, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>(table),
   ...);
  const Type type = narrowType<Format>();
  addConversion(table, ".rn", lanewise([](double a) { return narrowedDouble<Format>(a); }), type, typeOf<double>());
  // The first operand goes to the upper half.
  const auto pair = [](float high, float low) { return bothHalves(Format::narrowed(low), Format::narrowed(high)); };
  addConversion(table, ".rn", lanewise(pair), narrowType<Format>(2), typeOf<float>());
}

// e4m3 has no infinity, and uses those bits for numbers.
using E4m3 = NarrowReal<4, 3>;
using E5m2 = NarrowReal<5, 2>;

template <class Format>
uint16_t saturatedByte(float value) {
  constexpr uint64_t kGreatest = std::is_same_v<Format, E4m3> ? E4m3::kNan - 1 : E5m2::kInfinity - 1;
  if (std::isnan(value)) return Format::kNan;
  const uint64_t size = std::min(Format::roundedSize(value, SizeRounding::NearestEven), kGreatest);
  return static_cast<uint16_t>(size | (std::signbit(value) ? Format::kSign : 0U));
}

template <class Format>
uint16_t halfOfByte(uint16_t byte) {
  if (!std::is_same_v<Format, E4m3> || E4m3::sizeOf(byte) < E4m3::kInfinity || E4m3::sizeOf(byte) == E4m3::kNan)
    return HalfFormat::narrowed(Format::widened(byte));
  return HalfFormat::narrowed(2 * E4m3::widened(static_cast<uint16_t>(byte - (1U << E4m3::kFractionBits))));
}

template <class Format>
void addFp8(Operations& table, const std::string& name) {
  const auto fromFloats = [](float high, float low) {
    return static_cast<uint16_t>(saturatedByte<Format>(high) << 8U | saturatedByte<Format>(low));
  };
  const auto fromHalves = [](uint32_t a) {
    return decltype(fromFloats)()(HalfFormat::widened(highHalf(a)), HalfFormat::widened(lowHalf(a)));
  };
  const auto toHalves = [](uint16_t a) {
    return bothHalves(halfOfByte<Format>(a & 0xFFU), halfOfByte<Format>(a >> 8U));
  };
  const Type bytes = typeOf<uint16_t>();
  const Type halves = narrowType<HalfFormat>(2);
  table["cvt.rn.satfinite." + name + ".f32"] = lanewise(fromFloats);
  table["cvt.rn.satfinite." + name + ".f16x2"] = withTypes(lanewise(fromHalves), bytes, halves);
  table["cvt.rn.f16x2." + name] = withTypes(lanewise(toHalves), halves, bytes);
}

}  // namespace

void addHalfConversions(Operations& table) {
  using enum Rounding;
  addForFormat<HalfFormat, Nearest, TowardZero, Down, Up>(table);
  addForFormat<BfloatFormat, Nearest, TowardZero, Down, Up>(table);
  addConversion(table, "", lanewise([](uint16_t a) { return canonical(HalfFormat::widened(a)); }), typeOf<float>(),
                narrowType<HalfFormat>());
  addConversion(table, "", lanewise([](uint16_t a) { return BfloatFormat::widened(a); }), typeOf<float>(),
                narrowType<BfloatFormat>());
  addFp8<E4m3>(table, "e4m3x2");
  addFp8<E5m2>(table, "e5m2x2");
  // tf32 is a float with 10 bits of fraction. Ties go away from zero.
  table["cvt.rna.tf32.f32"] =
      lanewise([](float a) { return (std::bit_cast<uint32_t>(a) + (std::isfinite(a) ? 0x1000U : 0U)) & ~0x1FFFU; });
}

}  // namespace pitchlab::ptx
