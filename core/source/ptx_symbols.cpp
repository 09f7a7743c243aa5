#include <cxxabi.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "core/base/limits.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/source/module.hpp"

namespace pitchlab {
namespace {

// "7", "-3", or a float's bits as in "0f3FC00000". Anything else is an address.
std::optional<uint64_t> bitsOf(std::string_view literal) {
  if (const auto value = parseInteger(literal)) return static_cast<uint64_t>(*value);
  const bool isHex = literal.starts_with("0f") || literal.starts_with("0d") || literal.starts_with("0x");
  if (isHex) literal.remove_prefix(2);
  uint64_t bits = 0;
  const char* last = std::to_address(literal.end());
  const auto [end, error] = std::from_chars(std::to_address(literal.begin()), last, bits, isHex ? 16 : 10);
  return error == std::errc() && end == last ? std::optional(bits) : std::nullopt;
}

void readInitializer(Symbol& symbol, std::string_view text, int64_t itemSize) {
  for (const std::string_view item : splitAt(text, "{}, ;")) {
    const auto bits = bitsOf(item);
    symbol.isInitializerKnown = symbol.isInitializerKnown && bits;
    for (int64_t byte = 0; byte < itemSize; ++byte) {
      symbol.initializer.push_back(static_cast<uint8_t>(byte < 8 ? bits.value_or(0) >> (8 * byte) : 0));
    }
  }
  symbol.initializer.resize(std::min(symbol.initializer.size(), symbol.size.asSize()));
}

// ".const .align 4 .b8 table[24] = {7, 0, 0, 0, 8};"
// Without the namespaces that the compiler puts around names of internal linkage.
std::string asWritten(std::string name) {
  constexpr std::string_view kUnnamed = "(anonymous namespace)::";
  if (name.starts_with("_INTERNAL_") && name.find("::") != std::string::npos) name.erase(0, name.find("::") + 2);
  for (size_t at = name.find(kUnnamed); at != std::string::npos; at = name.find(kUnnamed))
    name.erase(at, kUnnamed.size());
  return name;
}

std::optional<Symbol> readDeclaration(std::string_view line) {
  const size_t equals = std::min(line.find('='), line.size());
  const std::vector<std::string_view> words = splitAt(line.substr(0, equals), " \t;");
  const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
  if (words.size() < 3 || has(".extern") || has(".entry") || (!has(".global") && !has(".const"))) return std::nullopt;

  const std::vector<std::string_view> declarator = splitAt(words.back(), "[]");
  const std::string_view itemType = words[words.size() - 2];
  const auto itemBits = parseInteger(itemType.substr(std::min<size_t>(2, itemType.size())));
  if (declarator.empty() || !itemBits) return std::nullopt;
  Symbol symbol;
  symbol.ptxName = declarator.front();
  symbol.name = asWritten(demangled(symbol.ptxName));
  // The rest are string literals and functions' statics, which host code cannot name.
  if (symbol.name.find_first_of("$(") != std::string::npos || symbol.name.starts_with("__")) return std::nullopt;
  symbol.isConstant = has(".const");
  symbol.size = Bytes(*itemBits / 8) * (declarator.size() > 1 ? parseInteger(declarator[1]).value_or(0) : 1);
  if (symbol.size > limits::kBuffer) throw InputError(tr("limit.buffer", excerpt(symbol.name), symbol.size));
  if (equals < line.size()) readInitializer(symbol, line.substr(equals + 1), *itemBits / 8);
  return symbol;
}

}  // namespace

std::string demangled(const std::string& name) {
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                    &std::free);
  return text ? text.get() : name;
}

std::vector<Symbol> symbolsInPtx(std::string_view ptx) {
  std::vector<Symbol> symbols;
  for (const std::string_view line : splitAt(ptx, "\n")) {
    if (!line.starts_with('.')) continue;
    if (auto symbol = readDeclaration(line); symbol && !symbol->size.isZero()) symbols.push_back(std::move(*symbol));
  }
  return symbols;
}

}  // namespace pitchlab
