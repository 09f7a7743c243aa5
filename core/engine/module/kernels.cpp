#include <algorithm>
#include <array>
#include <charconv>

#include "core/base/text.hpp"
#include "core/engine/module/reflection.hpp"
#include "core/engine/ptx/addresses.hpp"
#include "core/engine/ptx/program.hpp"
#include "core/language/expression.hpp"
#include "core/language/lexer.hpp"

namespace pitchlab {
namespace {

constexpr Bytes kMostStaticShared{48 << 10};

// Where the last outermost bracket opens, or the size if there is none.
size_t openingOfLast(std::string_view text) {
  size_t opening = text.size();
  int depth = 0;
  for (Lexer lexer(text, Dialect::Field); !lexer.atEnd(); lexer.take()) {
    if (lexer.peek() == "(" && depth++ == 0) opening = lexer.peek().offset;
    if (lexer.peek() == ")") --depth;
  }
  return opening;
}

// From "void (float const*, int)", or from the head of a definition.
std::vector<std::string> parametersIn(std::string_view signature) {
  const size_t open = openingOfLast(signature);
  if (open == signature.size()) return {};
  return listedIn(signature.substr(open + 1, signature.size() - open - 2));
}

// What stands between each `__global__` and its body, without comments.
std::vector<std::string> kernelHeadsIn(std::string_view source) {
  std::vector<std::string> heads;
  for (Lexer lexer(source, Dialect::Source); !lexer.atEnd();) {
    if (lexer.take() != "__global__") continue;
    std::string& head = heads.emplace_back();
    for (; !lexer.atEnd() && !lexer.peek().isOneOf("{;"); lexer.take()) {
      if (lexer.peek().kind != TokenKind::Comment) head.append(" ").append(lexer.peek().text);
    }
  }
  return heads;
}

// Takes the names from the first head that has the kernel's name and as many parameters. They are only for labels, so
// a guess will do.
void nameParameters(Kernel& kernel, const std::vector<std::string>& heads) {
  const auto words = identifiersIn(std::string_view(kernel.name).substr(0, kernel.name.find('<')));
  for (const std::string_view head : heads) {
    const auto before = identifiersIn(head.substr(0, openingOfLast(head)));
    if (words.empty() || before.empty() || before.back() != words.back()) continue;
    const std::vector<std::string> declarations = parametersIn(head);
    if (declarations.size() != kernel.parameters.size()) continue;
    for (size_t i = 0; i < declarations.size(); ++i) {
      const auto parts = identifiersIn(Lexer(declarations[i], Dialect::Field).takeUntil("[="));
      if (parts.size() > 1 && isUsableName(parts.back())) kernel.parameters[i].name = parts.back();
    }
    return;
  }
}

// Empty for a struct, which CUDA's vectors and its half are too.
std::optional<ScalarForm> formOfType(const std::string& spelling) {
  if (spelling.ends_with('*') || spelling.find("(*)") != std::string::npos) return ScalarForm::Pointer;
  if (spelling == "bool") return ScalarForm::Bool;
  const auto type = parseElementType(spelling);
  if (!type || type->isVector || isNarrowReal(type->scalar)) return std::nullopt;
  return infoOf(type->scalar).form;
}

// assets/include/prelude.txt gives each member a code from 1 to 12.
ParameterPart partWithCode(uint64_t code) {
  using enum Scalar;
  constexpr std::array kNumbers{SignedChar, UnsignedChar,     Short, UnsignedShort, Int, UnsignedInt,
                                LongLong,   UnsignedLongLong, Float, Double};
  if (code == 11) return {ScalarForm::Bool, Bytes(1), {}};
  if (code == 12) return {ScalarForm::Pointer, Bytes(8), {}};
  const ScalarInfo& info = infoOf(kNumbers.at(code - 1));
  return {info.form, info.size, {}};
}

// From "PitchlabCodes<2309ull, 0ull>", which has four bits for each member. They are laid out as C does it.
std::vector<ParameterPart> membersIn(std::string_view codes, const KernelParameter& parameter) {
  std::vector<ParameterPart> parts;
  Bytes end;
  Bytes alignment(1);
  for (const std::string_view word : splitAt(codes, "<>, ")) {
    uint64_t digits = 0;
    std::from_chars(std::to_address(word.begin()), std::to_address(word.end()), digits);
    for (; digits != 0; digits >>= 4U) {
      ParameterPart& part = parts.emplace_back(partWithCode(digits & 15U));
      part.offset = parameter.offset + roundUp(end, part.size);
      end = roundUp(end, part.size) + part.size;
      alignment = std::max(alignment, part.size);
    }
  }
  // Padding inside a nested struct, or a bit field, would put the members elsewhere.
  return roundUp(end, alignment) == parameter.size ? parts : std::vector<ParameterPart>();
}

void findParts(KernelParameter& parameter, const TypeSpeller& spell) {
  if (const auto form = formOfType(parameter.type)) {
    parameter.parts = {{*form, parameter.size, parameter.offset}};
    return;
  }
  parameter.isStruct = true;
  const std::vector<std::string> codes = spell({"PitchlabMembersOf<" + parameter.type + ">"});
  if (!codes.empty()) parameter.parts = membersIn(codes.front(), parameter);
}

// The types of the parameters come from the mangled name, and their places from the PTX.
Kernel kernelOf(const ptx::Program& program, size_t index, const TypeSpeller& spell) {
  const ptx::Routine& routine = program.routines[index];
  std::string signature = asWritten(demangled(routine.name));
  Kernel kernel{signature.substr(0, openingOfLast(signature)), index, {}, {}, routine.mostThreads};
  if (kernel.name.starts_with("void ")) kernel.name.erase(0, 5);
  // The name of an extern "C" kernel has no types in it, so the compiler is asked for them.
  if (signature == routine.name) signature = joined(spell({"decltype(" + signature + ")"}), "");
  std::vector<std::string> types = parametersIn(signature);
  types.resize(routine.interface.size());
  for (size_t i = 0; i < types.size(); ++i) {
    kernel.parameters.push_back(
        {types[i], {}, Bytes(routine.interface[i].offset), Bytes(routine.interface[i].size), false, {}});
    findParts(kernel.parameters.back(), spell);
  }
  const std::vector<size_t> shared = program.sharedVariablesOf(index);
  for (const size_t variable : shared) {
    const ptx::Variable& each = program.variables[variable];
    if (each.name == ptx::kReservedShared) continue;
    kernel.staticShared = roundUp(kernel.staticShared, Bytes(each.alignment)) + Bytes(each.size);
  }
  if (kernel.staticShared > kMostStaticShared || shared.size() > ptx::kMostSharedVariables)
    throw InputError(tr("source.shared_memory", excerpt(kernel.name), kernel.staticShared));
  return kernel;
}

}  // namespace

std::optional<ElementType> KernelParameter::pointee() const {
  return type.ends_with('*') ? elementTypeOf(std::string_view(type).substr(0, type.size() - 1)) : std::nullopt;
}

std::vector<Kernel> kernelsOf(const ptx::Program& program, std::string_view source, const TypeSpeller& spell) {
  const std::vector<std::string> heads = kernelHeadsIn(source);
  std::vector<Kernel> kernels;
  for (size_t index = 0; index < program.routines.size(); ++index) {
    if (!program.routines[index].isKernel || !program.routines[index].hasBody) continue;
    nameParameters(kernels.emplace_back(kernelOf(program, index, spell)), heads);
  }
  return kernels;
}

}  // namespace pitchlab
