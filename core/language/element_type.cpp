#include "core/language/element_type.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "core/base/text.hpp"

namespace pitchlab {
namespace {

using TypesByName = std::map<std::string, ElementType, std::less<>>;

constexpr ElementType kHalf2{Scalar::Half, 2, true};
constexpr ElementType kBfloat2{Scalar::Bfloat16, 2, true};
constexpr ElementType kFloat2{Scalar::Float, 2, true};

bool isBasic(const ElementType& type) { return !isWideInteger(type.scalar) && !isNarrowReal(type.scalar); }

// The same text for "long  unsigned" and "unsigned long".
std::string withSortedWords(std::string_view name) {
  std::vector<std::string_view> words = splitAt(trimmed(name), " ");
  std::ranges::sort(words);
  return joined({words.begin(), words.end()}, " ");
}

// Adds the names in one column of the table of scalars.
TypesByName withColumn(TypesByName types, std::string_view ScalarInfo::* column) {
  for (const ScalarInfo& info : allScalars()) {
    for (const std::string_view name : splitAt(info.*column, ",")) types[withSortedWords(name)] = {info.scalar};
  }
  return types;
}

const TypesByName& typesBySpelling() {
  static const TypesByName types = [] {
    TypesByName all = withColumn({{"__half2", kHalf2}, {"__nv_bfloat162", kBfloat2}}, &ScalarInfo::spellings);
    for (const ElementType& type : knownElementTypes()) all[type.name()] = all[withSortedWords(type.name())] = type;
    return all;
  }();
  return types;
}

std::optional<ElementType> findIn(const TypesByName& types, std::string_view name) {
  const auto found = types.find(name);
  return found == types.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

std::string ElementType::name() const {
  const ScalarInfo& info = infoOf(scalar);
  if (!isVector) return std::string(info.name);
  return std::string(info.vectorStem.empty() ? info.name : info.vectorStem) + std::to_string(channels);
}

const std::vector<ElementType>& knownElementTypes() {
  static const auto types = [] {
    // In the order of the window's list, where char leads and the vectors follow the scalars.
    std::vector<ElementType> all{{Scalar::Char}};
    for (const ScalarInfo& info : allScalars()) {
      if (info.scalar != Scalar::Char) all.push_back({info.scalar});
    }
    for (const ScalarInfo& info : allScalars()) {
      for (int channels = 1; channels <= 4 && !info.vectorStem.empty(); ++channels)
        all.push_back({info.scalar, channels, true});
    }
    all.insert(all.end(), {kHalf2, kBfloat2});
    // CUDA has no such type, but arrays and textures have such texels.
    all.push_back({Scalar::Half, 4, true});
    std::ranges::stable_partition(all, isBasic);
    return all;
  }();
  return types;
}

const std::vector<ElementType>& basicElementTypes() {
  static const std::vector types(knownElementTypes().begin(), std::ranges::find_if_not(knownElementTypes(), isBasic));
  return types;
}

std::optional<ElementType> parseElementType(std::string_view name) {
  // Nearly every name is written as the table has it, and is found without making a string.
  // Every pointer without a cast asks for this.
  if (name.empty()) return std::nullopt;
  const auto type = findIn(typesBySpelling(), name);
  return type ? type : findIn(typesBySpelling(), withSortedWords(name));
}

std::optional<ElementType> parseCommonTypedef(std::string_view name) {
  static const auto types = withColumn({{"cuComplex", kFloat2}, {"cufftComplex", kFloat2}}, &ScalarInfo::typedefs);
  return findIn(types, name);
}

bool isBasicTypeName(std::string_view word) {
  const auto type = findIn(typesBySpelling(), word);
  return type && isBasic(*type);
}

}  // namespace pitchlab
