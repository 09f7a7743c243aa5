#include <algorithm>

#include "core/engine/ptx/lanewise.hpp"

// Logic, shifts, moves and bit fields.
namespace pitchlab::ptx {
namespace {

template <class T>
constexpr uint32_t kBits = 8 * sizeof(T);

// A shift by the width or more leaves only zeros, or copies of the sign.
template <class T>
T shiftedRight(T value, uint32_t count) {
  if constexpr (std::is_signed_v<T>) return static_cast<T>(value >> std::min(count, kBits<T> - 1));
  return count < kBits<T> ? static_cast<T>(value >> count) : T{0};
}

template <class T>
T shiftedLeft(T value, uint32_t count) {
  return count < kBits<T> ? static_cast<T>(static_cast<Stored<T>>(value) << count) : T{0};
}

template <class T>
T lowBits(uint32_t count) {
  return static_cast<T>(~shiftedLeft(static_cast<T>(-1), count));
}

// The manual takes a field's position and length from their low bytes. For 64 bits, the GPU takes them whole.
template <class T>
uint32_t fieldOperand(uint32_t value) {
  return sizeof(T) == 8 ? value : value & 0xFFU;
}

// bfe. The field is moved to the top and back, which extends its sign if T has one.
template <class T>
T extracted(T value, uint32_t position, uint32_t length) {
  length = std::min(fieldOperand<T>(length), kBits<T>);
  if (length == 0) return 0;
  const uint32_t above = kBits<T> - length;
  return shiftedRight(shiftedLeft(shiftedRight(value, fieldOperand<T>(position)), above), above);
}

template <class T>
T reversed(T value) {
  T result = 0;
  for (uint32_t bit = 0; bit < kBits<T>; ++bit) result |= ((value >> bit) & 1U) << (kBits<T> - 1 - bit);
  return result;
}

// The position of the highest bit that differs from the sign, or all ones if there is none.
template <class T>
uint32_t highestBit(T value) {
  const auto bits = static_cast<Stored<T>>(std::cmp_less(value, 0) ? ~value : value);
  return kBits<T> - 1 - static_cast<uint32_t>(std::countl_zero(bits));
}

uint64_t pairOf(uint32_t low, uint32_t high) { return uint64_t{high} << 32U | low; }

// __byte_perm. Each four bits choose one of the eight bytes, or with their top bit that byte's sign.
uint32_t permuted(uint32_t a, uint32_t b, uint32_t selectors) {
  uint32_t result = 0;
  for (uint32_t place = 0; place < 4; ++place) {
    const uint32_t selector = selectors >> (4 * place);
    uint32_t byte = (pairOf(a, b) >> (8 * (selector & 7U))) & 0xFFU;
    if ((selector & 8U) != 0) byte = byte >= 0x80 ? 0xFF : 0;
    result |= byte << (8 * place);
  }
  return result;
}

// lop3. The table has a bit of the result for each combination of the operands' bits, with `a` the highest.
uint32_t lookedUp(uint32_t a, uint32_t b, uint32_t c, uint32_t table) {
  const auto where = [](uint32_t row, uint32_t bit, uint32_t value) { return (row & bit) != 0 ? value : ~value; };
  uint32_t result = 0;
  for (uint32_t row = 0; row < 8; ++row)
    result |= (0 - (table >> row & 1U)) & where(row, 4, a) & where(row, 2, b) & where(row, 1, c);
  return result;
}

// __fns: the position of the n-th set bit from `base` on, downwards if n is negative. All ones if there is none.
uint32_t nthSetBit(uint32_t mask, uint32_t base, int32_t n) {
  if (n == 0) return base < 32 && (mask >> base & 1U) != 0 ? base : ~0U;
  if (n == std::numeric_limits<int32_t>::min()) return 0;
  int64_t left = std::abs(n);
  for (uint32_t at = base; at < 32; at += n > 0 ? 1 : ~0U) {
    left -= mask >> at & 1U;
    if (left == 0) return at;
  }
  return ~0U;
}

template <class T>
void addLogic(Operations& table) {
  using Signed = std::make_signed_t<T>;
  const std::string bits = std::to_string(kBits<T>);
  const auto add = [&](const char* name, auto function) { table[name + bits] = lanewise(function); };
  add("and.b", [](T a, T b) { return static_cast<T>(a & b); });
  add("or.b", [](T a, T b) { return static_cast<T>(a | b); });
  add("xor.b", [](T a, T b) { return static_cast<T>(a ^ b); });
  add("not.b", [](T a) { return static_cast<T>(~a); });
  add("cnot.b", [](T a) { return static_cast<T>(a == 0 ? 1 : 0); });
  add("shl.b", [](T a, uint32_t count) { return shiftedLeft(a, count); });
  add("shr.u", [](T a, uint32_t count) { return shiftedRight(a, count); });
  add("shr.s", [](Signed a, uint32_t count) { return shiftedRight(a, count); });
  add("mov.b", [](T a) { return a; });
  add("selp.b", [](T a, T b, bool first) { return first ? a : b; });
  // Other spellings of the same.
  table["shr.b" + bits] = table["shr.u" + bits];
  table["setp.eq.b" + bits] = table["setp.eq.u" + bits];
  table["setp.ne.b" + bits] = table["setp.ne.u" + bits];
  for (const char kind : {'u', 's', 'f'}) {
    const Type type{kind, kBits<T>};
    if (type == Type{'f', 16}) continue;
    table["mov." + type.name()] = {table["mov.b" + bits].compute, type, {type}};
    table["selp." + type.name()] = {table["selp.b" + bits].compute, type, {type, type, typeOf<bool>()}};
  }
}

template <class T>
void addFields(Operations& table) {
  const auto add = [&](const char* name, auto function) { table[name + suffixOf<T>()] = lanewise(function); };
  add("bfe", [](T a, uint32_t position, uint32_t length) { return extracted(a, position, length); });
  add("bfind", [](T a) { return highestBit(a); });
  add("bfind.shiftamt", [](T a) { return highestBit(a) < kBits<T> ? kBits<T> - 1 - highestBit(a) : highestBit(a); });
}

template <class T>
void addCounts(Operations& table) {
  const auto add = [&](const char* name, auto function) {
    table[name + std::to_string(kBits<T>)] = lanewise(function);
  };
  add("popc.b", [](T a) { return static_cast<uint32_t>(std::popcount(a)); });
  add("clz.b", [](T a) { return static_cast<uint32_t>(std::countl_zero(a)); });
  add("brev.b", [](T a) { return reversed(a); });
  add("bfi.b", [](T field, T base, uint32_t position, uint32_t length) -> T {
    const T mask = shiftedLeft(lowBits<T>(fieldOperand<T>(length)), fieldOperand<T>(position));
    return (base & ~mask) | (shiftedLeft(field, fieldOperand<T>(position)) & mask);
  });
  addFields<T>(table);
  addFields<std::make_signed_t<T>>(table);
}

}  // namespace

void addBitOperations(Operations& table) {
  using U = uint32_t;
  addLogic<uint16_t>(table);
  addLogic<uint32_t>(table);
  addLogic<uint64_t>(table);
  addCounts<uint32_t>(table);
  addCounts<uint64_t>(table);
  // A predicate is all ones or zero, so the operations on words serve it too.
  for (const std::string name : {"and", "or", "xor", "not", "mov"}) {
    const Operation& words = table[name + ".b32"];
    table[name + ".pred"] = {words.compute, typeOf<bool>(), std::vector(words.operands.size(), typeOf<bool>())};
  }
  table["prmt.b32"] = lanewise([](U a, U b, U selectors) { return permuted(a, b, selectors); });
  table["lop3.b32"] = lanewise([](U a, U b, U c, U rows) { return lookedUp(a, b, c, rows); });
  table["fns.b32"] = lanewise([](U mask, U base, int32_t n) { return nthSetBit(mask, base, n); });
  table["bmsk.clamp.b32"] = lanewise([](U first, U count) { return shiftedLeft(lowBits<U>(count), first); });
  table["bmsk.wrap.b32"] = lanewise([](U first, U count) { return shiftedLeft(lowBits<U>(count & 31U), first & 31U); });
  table["shf.l.wrap.b32"] = lanewise([](U a, U b, U n) { return static_cast<U>(pairOf(a, b) << (n & 31U) >> 32U); });
  table["shf.r.wrap.b32"] = lanewise([](U a, U b, U n) { return static_cast<U>(pairOf(a, b) >> (n & 31U)); });
  table["shf.l.clamp.b32"] =
      lanewise([](U a, U b, U n) { return static_cast<U>(pairOf(a, b) << std::min(n, 32U) >> 32U); });
  table["shf.r.clamp.b32"] = lanewise([](U a, U b, U n) { return static_cast<U>(pairOf(a, b) >> std::min(n, 32U)); });
}

}  // namespace pitchlab::ptx
