#include "core/engine/ptx/declarations.hpp"

#include <algorithm>
#include <cstring>

#include "core/base/numbers.hpp"
#include "core/base/units.hpp"
#include "core/engine/ptx/addresses.hpp"
#include "core/engine/ptx/fusion.hpp"

namespace pitchlab::ptx {
namespace {

constexpr uint64_t kLargestAlignment = 1 << 20;

// "table", "generic(table)" or "generic(table)+8"
Relocation readAddress(Tokens& tokens, int64_t at) {
  const bool isGeneric = tokens.accept("generic");
  if (isGeneric) tokens.expect("(");
  Relocation relocation{at, std::string(tokens.take())};
  if (isGeneric) tokens.expect(")");
  if (tokens.accept("+")) relocation.addend = static_cast<int64_t>(tokens.expectNumber());
  return relocation;
}

// Nested braces only group the values, so they are all read as one list.
void readInitializer(Tokens& tokens, Variable& variable) {
  while (tokens.peek() != ";") {
    if (tokens.atEnd()) tokens.fail();
    if (tokens.accept("{") || tokens.accept("}") || tokens.accept(",")) continue;
    const auto at = std::ssize(variable.initializer);
    uint64_t bits = 0;
    if (!tokens.atNumber() && tokens.peek() != "-") {
      variable.relocations.push_back(readAddress(tokens, at));
    } else if (bits = tokens.expectNumber(); tokens.accept("(")) {
      // In an array of bytes, 0xFF00(address) is one byte of the address.
      const Relocation relocation = readAddress(tokens, at);
      if (bits == 0xFF) variable.relocations.push_back(relocation);
      tokens.expect(")");
    }
    for (int byte = 0; byte < variable.type.bytes(); ++byte)
      variable.initializer.push_back(static_cast<uint8_t>(byte < 8 ? bits >> (8 * byte) : 0));
  }
  const auto liesOutside = [&](const Relocation& relocation) { return relocation.at + 8 > variable.size; };
  if (std::ssize(variable.initializer) > variable.size || std::ranges::any_of(variable.relocations, liesOutside))
    tokens.fail();
}

void readVariableList(Tokens& tokens, Function& function) {
  if (!tokens.accept("(")) return;
  while (!tokens.accept(")")) {
    function.variables.push_back(readVariable(tokens));
    tokens.accept(",");
  }
}

// ".func (results) name (parameters) directives { body }", or a declaration that ends with a semicolon.
void readFunction(Tokens& tokens, SourceFiles files, Syntax& syntax) {
  Function function;
  function.isKernel = tokens.take() == ".entry";
  readVariableList(tokens, function);
  function.resultCount = function.variables.size();
  function.name = tokens.take();
  readVariableList(tokens, function);
  function.parameterCount = function.variables.size() - function.resultCount;
  while (!tokens.accept(";") && !function.hasBody) {
    if (tokens.atEnd()) tokens.fail();
    const std::string_view token = tokens.take();
    if (token == ".pragma") tokens.skipPast(";");
    if (token == ".maxntid") {
      function.mostThreads = 1;
      do {
        const auto extent = static_cast<int64_t>(std::min<uint64_t>(tokens.expectNumber(), kLargest));
        function.mostThreads = saturatingMultiply(function.mostThreads, extent);
      } while (tokens.accept(","));
    }
    function.hasBody = token == "{";
    if (function.hasBody) readBody(tokens, files, function, syntax);
  }
  fuseHalfProducts(function);
  // A definition takes the place of an earlier declaration.
  const auto declared = std::ranges::find(syntax.functions, function.name, &Function::name);
  if (declared == syntax.functions.end()) {
    syntax.functions.push_back(std::move(function));
  } else if (function.hasBody) {
    *declared = std::move(function);
  }
}

// The number by which .loc names the file, or -1. The list of files comes last in the text, but is needed first.
int64_t numberOfFile(std::string_view text, std::string_view name) {
  for (size_t at = text.find("\t.file"); at != std::string_view::npos; at = text.find("\t.file", at + 1)) {
    Tokens tokens(text.substr(at + 6));
    const auto number = parseInteger(tokens.take());
    if (number && tokens.peek().ends_with(std::string(name) + '"')) return *number;
  }
  return -1;
}

}  // namespace

void applyFunctionAddresses(Syntax& syntax) {
  for (Variable& variable : syntax.variables) {
    for (Relocation& relocation : variable.relocations) {
      const auto function = std::ranges::find(syntax.functions, relocation.target, &Function::name);
      if (function == syntax.functions.end()) continue;
      const uint64_t address =
          baseOfRegion(kFunctionRegion) + static_cast<uint64_t>(function - syntax.functions.begin());
      const auto at = static_cast<size_t>(relocation.at);
      variable.initializer.resize(std::max(variable.initializer.size(), at + sizeof address));
      std::memcpy(&variable.initializer[at], &address, sizeof address);
      relocation.isApplied = true;
    }
  }
}

std::optional<Type> parseType(std::string_view name) {
  if (name == "pred") return Type{'p', 1};
  for (const Type narrow : {Type{'h', 16}, {'h', 32}, {'g', 16}, {'g', 32}}) {
    if (name.find("f16") != std::string_view::npos && name == narrow.name()) return narrow;
  }
  if (name.empty() || std::string_view("busf").find(name.front()) == std::string_view::npos) return std::nullopt;
  const int64_t bits = parseInteger(name.substr(1)).value_or(0);
  if (bits != 8 && bits != 16 && bits != 32 && bits != 64) return std::nullopt;
  return Type{name.front(), static_cast<int>(bits)};
}

std::optional<StateSpace> parseStateSpace(std::string_view name) {
  if (name == "global") return StateSpace::Global;
  if (name == "const") return StateSpace::Constant;
  if (name == "shared") return StateSpace::Shared;
  if (name == "local") return StateSpace::Local;
  return name == "param" ? std::optional(StateSpace::Parameter) : std::nullopt;
}

Variable readVariable(Tokens& tokens) {
  Variable variable;
  if (!tokens.peek().starts_with('.')) tokens.fail();
  int64_t alignment = 0;
  while (tokens.peek().starts_with('.')) {
    const std::string_view word = tokens.take().substr(1);
    if (const auto space = parseStateSpace(word); space && variable.space == StateSpace::Global)
      variable.space = *space;
    if (const auto type = parseType(word)) variable.type = *type;
    if (word == "align") alignment = static_cast<int64_t>(std::min(tokens.expectNumber(), kLargestAlignment));
    if (word == "attribute") tokens.skipPast(")");
  }
  variable.name = tokens.take();
  variable.size = variable.type.bytes();
  while (tokens.accept("[")) {
    variable.isArray = true;
    const uint64_t count = tokens.atNumber() ? std::min<uint64_t>(tokens.expectNumber(), kLargest) : 0;
    variable.size = saturatingMultiply(variable.size, static_cast<int64_t>(count));
    tokens.expect("]");
  }
  // On a scalar parameter, .align tells of what it points to.
  const bool hasOwnAlignment = variable.isArray || variable.space != StateSpace::Parameter;
  variable.alignment = std::max<int64_t>({1, variable.type.bytes(), hasOwnAlignment ? alignment : 0});
  if (tokens.accept("=")) readInitializer(tokens, variable);
  return variable;
}

Syntax parse(std::string_view text, std::string_view sourceName) {
  const SourceFiles files{numberOfFile(text, sourceName), numberOfFile(text, kLibraryName)};
  Syntax syntax;
  Tokens tokens(text);
  while (!tokens.atEnd()) {
    const bool isExtern = tokens.accept(".extern");
    if (tokens.accept(".visible") || tokens.accept(".weak") || tokens.accept(".common")) continue;
    const std::string_view word = tokens.peek();
    if (word == ".entry" || word == ".func") {
      readFunction(tokens, files, syntax);
    } else if (word == ".global" || word == ".const" || word == ".shared") {
      syntax.variables.push_back(readVariable(tokens));
      syntax.variables.back().isExtern = isExtern;
      tokens.expect(";");
    } else if (word == ".section") {
      tokens.skipPast("}");
    } else if (word.starts_with('.')) {
      tokens.takeLine();
    } else {
      tokens.fail();
    }
  }
  applyFunctionAddresses(syntax);
  return syntax;
}

}  // namespace pitchlab::ptx
