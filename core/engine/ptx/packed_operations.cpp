#include "core/engine/ptx/narrow_operations.hpp"

// What the intrinsics for integers packed in a word come down to, such as __vadd2, __vsadu4 and __vimax3_s16x2.
namespace pitchlab::ptx {
namespace {

using PackedWord = uint32_t;

template <class Part>
int partOf(PackedWord word, unsigned index) {
  return static_cast<Part>(word >> (8 * sizeof(Part) * index));
}

template <class Part, class Function>
PackedWord partwise(PackedWord a, PackedWord b, Function function) {
  PackedWord result = 0;
  for (unsigned i = 0; i < 4 / sizeof(Part); ++i) {
    const auto part = static_cast<std::make_unsigned_t<Part>>(function(partOf<Part>(a, i), partOf<Part>(b, i)));
    result |= PackedWord{part} << (8 * sizeof(Part) * i);
  }
  return result;
}

template <class Part, class Function>
void addPartwise(Operations& table, const std::string& name, Function /*stateless*/) {
  table[name] = lanewise([](PackedWord a, PackedWord b) { return partwise<Part>(a, b, Function()); });
}

template <class Part>
void addPairs(Operations& table) {
  const std::string type = suffixOf<Part>() + "x2";
  addPartwise<Part>(table, "add" + type, [](int a, int b) { return a + b; });
  addPartwise<Part>(table, "min" + type, [](int a, int b) { return std::min(a, b); });
  addPartwise<Part>(table, "max" + type, [](int a, int b) { return std::max(a, b); });
}

// With .add, the differences are summed up and added to the third operand.
template <class Part>
void addDifferences(Operations& table) {
  const std::string type = std::is_signed_v<Part> ? ".s32" : ".u32";
  const std::string name = "vabsdiff" + std::to_string(4 / sizeof(Part)) + type + type + type;
  table[name] = lanewise([](PackedWord a, PackedWord b, PackedWord /*unused*/) {
    return partwise<Part>(a, b, [](int x, int y) { return std::abs(x - y); });
  });
  table[name + ".add"] = lanewise([](PackedWord a, PackedWord b, PackedWord sum) {
    for (unsigned i = 0; i < 4 / sizeof(Part); ++i)
      sum += static_cast<PackedWord>(std::abs(partOf<Part>(a, i) - partOf<Part>(b, i)));
    return sum;
  });
}

}  // namespace

void addPackedOperations(Operations& table) {
  addPairs<int16_t>(table);
  addPairs<uint16_t>(table);
  addPartwise<int16_t>(table, "min.s16x2.relu", [](int a, int b) { return std::max(std::min(a, b), 0); });
  addPartwise<int16_t>(table, "max.s16x2.relu", [](int a, int b) { return std::max({a, b, 0}); });
  table["min.s32.relu"] = lanewise([](int32_t a, int32_t b) { return std::max(std::min(a, b), 0); });
  table["max.s32.relu"] = lanewise([](int32_t a, int32_t b) { return std::max({a, b, 0}); });
  addDifferences<uint8_t>(table);
  addDifferences<int8_t>(table);
  addDifferences<uint16_t>(table);
  addDifferences<int16_t>(table);
}

}  // namespace pitchlab::ptx
