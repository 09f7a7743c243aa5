#include "core/analysis/verify/tensor_products.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "core/base/text.hpp"
#include "core/engine/ptx/fragments.hpp"

namespace pitchlab {
namespace {

struct TensorProduct {
  ptx::MatrixShape shape;
  // Of d, of a and b, and of c.
  ptx::Type result;
  ptx::Type factor;
  ptx::Type sum;
};

const std::map<std::string, TensorProduct>& productsBySpelling() {
  static const auto all = [] {
    constexpr ptx::Type kHalves{'h', 16};
    constexpr ptx::Type kBfloats{'g', 16};
    constexpr ptx::Type kFloats{'f', 32};
    constexpr ptx::Type kDoubles{'f', 64};
    constexpr ptx::Type kInts{'s', 32};
    constexpr ptx::Type kBytes{'s', 8};
    std::map<std::string, TensorProduct> products;
    const auto add = [&](bool isWmma, const std::string& types, const TensorProduct& product) {
      const auto [m, n, k] = product.shape;
      const std::string shape = "m" + std::to_string(m) + "n" + std::to_string(n) + "k" + std::to_string(k);
      products[(isWmma ? "wmma.mma.sync.aligned.row.col." + shape : "mma.sync.aligned." + shape + ".row.col") + types] =
          product;
    };
    for (const ptx::MatrixShape shape : {ptx::MatrixShape{16, 16, 16}, {32, 8, 16}, {8, 32, 16}}) {
      for (const ptx::Type result : {kHalves, kFloats}) {
        for (const ptx::Type sum : {kHalves, kFloats})
          add(true, "." + result.name() + "." + sum.name(), {shape, result, kHalves, sum});
      }
      add(true, ".f32.bf16.bf16.f32", {shape, kFloats, kBfloats, kFloats});
      add(true, ".s32.s8.s8.s32", {shape, kInts, kBytes, kInts});
      add(true, ".s32.u8.u8.s32.satfinite", {shape, kInts, kBytes, kInts});
    }
    add(true, ".f32.tf32.tf32.f32", {{16, 16, 8}, kFloats, kFloats, kFloats});
    for (const std::string rounding : {".rn", ".rz", ".rm", ".rp"})
      add(true, rounding + ".f64.f64.f64.f64", {{8, 8, 4}, kDoubles, kDoubles, kDoubles});
    for (const ptx::MatrixShape shape : {ptx::MatrixShape{16, 8, 8}, {16, 8, 16}}) {
      add(false, ".f16.f16.f16.f16", {shape, kHalves, kHalves, kHalves});
      add(false, ".f32.f16.f16.f32", {shape, kFloats, kHalves, kFloats});
      add(false, ".f32.bf16.bf16.f32", {shape, kFloats, kBfloats, kFloats});
    }
    add(false, ".f32.tf32.tf32.f32", {{16, 8, 8}, kFloats, kFloats, kFloats});
    add(false, ".s32.s8.s8.s32", {{16, 8, 32}, kInts, kBytes, kInts});
    return products;
  }();
  return all;
}

// Random bits are cut to a mask and added to a base. The blocks take turns with these sorts of number: near 1, over a
// wide range, with products that are subnormal, the same with no accumulator, and any bits.
constexpr size_t kSorts = 5;
struct NumberSorts {
  std::array<uint64_t, kSorts> masks;
  std::array<uint64_t, kSorts> bases;
};

NumberSorts sortsOf(ptx::Type type, bool isSum) {
  constexpr uint64_t kAny = ~uint64_t{0};
  // Sums near the end of their range may saturate.
  if (type.kind == 's') return {{kAny, isSum ? 0x7FFFF : kAny, kAny, kAny, kAny}, {0, isSum ? 0x7FF80000U : 0}};
  const std::map<std::string, int> exponentWidths{{"f16", 5}, {"bf16", 8}, {"f32", 8}, {"f64", 11}};
  const int exponentBits = exponentWidths.at(type.name());
  const int signBit = std::clamp(type.bits - 1, 0, 63);
  const int fractionBits = signBit - exponentBits;
  const uint64_t repeat = type.bits == 16 ? 0x10001 : 1;
  const auto maskOf = [&](int varying) {
    return (uint64_t{1} << signBit | ((uint64_t{1} << std::clamp(fractionBits + varying, 0, 63)) - 1)) * repeat;
  };
  const auto baseOf = [&](int exponent) { return (static_cast<uint64_t>(exponent) << fractionBits) * repeat; };
  const int bias = (1 << (exponentBits - 1)) - 1;
  const uint64_t tiny = isSum ? 0 : baseOf(bias / 2 - 7);
  return {{maskOf(2), maskOf(4), maskOf(2), isSum ? 0 : maskOf(2), kAny},
          {baseOf(bias - 3), baseOf(bias - 15), tiny, tiny, 0}};
}

// An operand of the asm statement.
std::string chosenByBlock(const std::array<uint64_t, kSorts>& values) {
  std::string text = ", \"l\"(0ULL";
  for (size_t i = 0; i < kSorts; ++i)
    text += " + (blockIdx.x % 5 == " + std::to_string(i) + ") * " + std::to_string(values.at(i)) + "ULL";
  return text + ")";
}

}  // namespace

std::vector<std::string> tensorProducts() {
  std::vector<std::string> spellings;
  for (const auto& [spelling, product] : productsBySpelling()) spellings.push_back(spelling);
  return spellings;
}

std::string tensorStatementFor(const std::string& spelling, const std::string& cell) {
  const auto& [shape, result, factor, sum] = productsBySpelling().at(spelling);
  const std::string bits = factor.isWide() ? "64" : "32";
  std::string text = ".reg .b64 s, t; .reg .b" + bits + " a<8>, b<8>, c<8>, d<8>; mov.b64 s, %1; ";
  // `limits` is the operand with the mask, which the base follows. Without one, the registers are left unset.
  const auto fragment = [&](const std::string& name, size_t count, int limits) {
    std::vector<std::string> registers;
    for (size_t i = 0; i < count; ++i) {
      registers.push_back(name + std::to_string(i));
      if (limits == 0) continue;
      text += "mad.lo.u64 s, s, 6364136223846793005, 1442695040888963407; shr.u64 t, s, 32; xor.b64 t, t, s; ";
      text += "and.b64 t, t, %" + std::to_string(limits) + "; add.u64 t, t, %" + std::to_string(limits + 1) + "; ";
      text += (factor.isWide() ? "mov.b64 " : "cvt.u32.u64 ") + registers.back() + ", t; ";
    }
    return "{" + joined(registers, ", ") + "}";
  };
  const bool hasEightRegisters = spelling.starts_with("wmma") && factor.kind == 'h';
  const size_t results = shape.accumulator(result).registers();
  const std::vector operands{fragment("d", results, 0),
                             fragment("a", hasEightRegisters ? 8 : shape.left(factor).registers(), 2),
                             fragment("b", hasEightRegisters ? 8 : shape.right(factor).registers(), 2),
                             fragment("c", shape.accumulator(sum).registers(), 4)};
  text += spelling + " " + joined(operands, ", ") + "; mov.b64 s, 0; ";
  for (size_t i = 0; i < results; ++i)
    text += "cvt.u64.u" + bits + " t, d" + std::to_string(i) + "; mad.lo.u64 s, s, 0x100000001b3, t; ";
  const NumberSorts factors = sortsOf(factor, false);
  const NumberSorts sums = sortsOf(sum, true);
  return "asm volatile(\"{ " + text + R"(mov.b64 %0, s; }" : "=l"()" + cell +
         R"() : "l"((blockIdx.x*256 + threadIdx.x) * 0x9E3779B97F4A7C15ULL))" + chosenByBlock(factors.masks) +
         chosenByBlock(factors.bases) + chosenByBlock(sums.masks) + chosenByBlock(sums.bases) + ");";
}

}  // namespace pitchlab
