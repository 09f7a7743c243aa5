#include "core/engine/module/debug_build.hpp"

#include <algorithm>
#include <map>

#include "core/engine/module/compiler.hpp"
#include "core/engine/module/precompiled.hpp"
#include "core/engine/module/reflection.hpp"
#include "core/engine/ptx/addresses.hpp"
#include "core/engine/ptx/debug/source_names.hpp"
#include "core/engine/ptx/fusion.hpp"
#include "core/engine/ptx/program.hpp"
#include "core/language/lexer.hpp"

namespace pitchlab {
namespace {

// Two builds may mangle a name of internal linkage differently.
std::string plainNameOf(const std::string& name) { return asWritten(demangled(name)); }

// Takes the rest of a declaration, and gives the names that it declares.
std::vector<std::string_view> takeDeclaredNames(Lexer& lexer) {
  std::vector<std::string_view> names;
  for (int depth = 0; !lexer.atEnd() && (depth > 0 || lexer.peek() != ";");) {
    const Lexeme lexeme = lexer.take();
    if (lexeme.isOneOf("([{")) ++depth;
    if (lexeme.isOneOf(")]}")) --depth;
    // What came before was among a template's arguments.
    if (depth == 0 && (lexeme == ">" || lexeme == ">>")) names.clear();
    if (depth == 0 && lexeme.kind == TokenKind::Identifier && lexer.peek().isOneOf("[,;")) names.push_back(lexeme.text);
  }
  return names;
}

// Adds a ptx::kSharedReference behind each shared variable that is declared within braces. No line moves.
std::string withSharedReferences(const std::string& text) {
  std::string marked;
  size_t copied = 0;
  int braces = 0;
  for (Lexer lexer(text, Dialect::Source); !lexer.atEnd();) {
    const Lexeme lexeme = lexer.take();
    if (lexeme == "{") ++braces;
    if (lexeme == "}") --braces;
    if (lexeme != "__shared__" || braces == 0) continue;
    const std::vector<std::string_view> names = takeDeclaredNames(lexer);
    if (lexer.atEnd()) break;
    marked.append(text, copied, lexer.peek().end() - copied);
    copied = lexer.peek().end();
    for (const std::string_view name : names)
      marked.append(" auto& ").append(ptx::kSharedReference).append(name).append(" = ").append(name).append(";");
  }
  return marked.append(text, copied);
}

// Holds the module's variables or functions in their order, and lets those of the debug build take their places.
template <class Named>
class Places {
 public:
  explicit Places(std::vector<Named>& all) : all_(all) {
    for (size_t index = 0; index < all.size(); ++index) free_.emplace(plainNameOf(all[index].name), index);
  }

  // Of two files that define a name, the first counts. `isSame` says whether the module's is the same thing.
  template <class IsSame>
  void add(Named named, bool isDefinition, const IsSame& isSame) {
    const auto [taken, isNew] = taken_.try_emplace(named.name, all_.size(), false);
    auto& [index, isDefined] = taken->second;
    if (const auto place = free_.find(plainNameOf(named.name)); isNew && place != free_.end()) {
      if (isSame(all_[place->second])) index = place->second;
      all_[place->second].name.clear();
      free_.erase(place);
    }
    all_.resize(std::max(all_.size(), index + 1));
    if (!isDefined) all_[index] = std::move(named);
    isDefined = isDefined || isDefinition;
  }

 private:
  std::vector<Named>& all_;
  std::map<std::string, size_t> free_;
  // With whether it has been defined, and not only declared.
  std::map<std::string, std::pair<size_t, bool>> taken_;
};

ptx::Syntax joinedLike(const ptx::Program& optimized, std::vector<ptx::Syntax> files) {
  ptx::Syntax joined{optimized.variables, {}};
  for (const ptx::Routine& routine : optimized.routines) joined.functions.emplace_back().name = routine.name;
  Places variables(joined.variables);
  Places functions(joined.functions);
  for (ptx::Syntax& file : files) {
    for (const ptx::Variable& variable : file.variables) {
      // The compiler numbers its own literals and tables anew in each build.
      const bool isCompilers = variable.name.starts_with('$') || variable.name.starts_with("__");
      variables.add(variable, !variable.isExtern, [&](const ptx::Variable& other) {
        return !isCompilers && (variable.isExtern || variable.size == other.size);
      });
    }
    for (ptx::Function& function : file.functions) {
      ptx::fuseFloatProducts(function);
      const bool hasBody = function.hasBody;
      functions.add(std::move(function), hasBody, [](const ptx::Function& /*other*/) { return true; });
    }
  }
  ptx::applyFunctionAddresses(joined);
  return joined;
}

}  // namespace

std::vector<std::string> debugBuildOf(const Scene& scene, Compiler& compiler, const std::stop_token& stop) {
  if (scene.recording) return scene.recording->debugBuild;
  const Compiled* compiled = scene.compiled.result.get();
  if (compiled == nullptr || !compiled->module) return {};
  PrecompiledKernels own = compilerFor(scene, compiler);
  return debugBuildOf(textToCompile(compiled->source), compiled->instances, own, stop);
}

std::vector<std::string> debugBuildOf(const std::string& text, const std::vector<std::string>& instances,
                                      Compiler& compiler, const std::stop_token& stop) {
  std::string ptx = compiler.compileForDebugging(withSharedReferences(text), instances, stop);
  // A reference cannot stand everywhere, as in a namespace or behind a goto.
  if (ptx.empty()) ptx = compiler.compileForDebugging(text, instances, stop);
  return ptx.empty() ? std::vector<std::string>() : std::vector{std::move(ptx)};
}

bool hasSharedVariables(const ptx::Syntax& syntax) {
  return std::ranges::count(syntax.variables, ptx::StateSpace::Shared, &ptx::Variable::space) > 0;
}

void addSharedTypes(ptx::Syntax& syntax, const std::vector<std::string>& debugBuild) {
  if (!hasSharedVariables(syntax)) return;
  std::map<std::string, std::shared_ptr<const ptx::SourceType>> types;
  for (const std::string& text : debugBuild) {
    const auto found = catchInputError([&] { return ptx::sourceTypesIn(text); });
    if (!found) continue;
    for (const auto& [name, type] : *found) types.emplace(plainNameOf(name), type);
  }
  for (ptx::Variable& variable : syntax.variables) {
    if (variable.space == ptx::StateSpace::Shared) variable.sourceType = types[plainNameOf(variable.name)];
  }
}

std::shared_ptr<const ptx::Program> debugProgramOf(const Module& module, const Kernel& kernel,
                                                   const std::vector<std::string>& debugBuild) try {
  const ptx::Routine& optimized = module.program->routines[kernel.routine];
  const auto hasKernel = [name = plainNameOf(optimized.name)](const ptx::Syntax& file) {
    return std::ranges::any_of(file.functions, [&](const ptx::Function& function) {
      return function.isKernel && function.hasBody && plainNameOf(function.name) == name;
    });
  };
  std::vector<ptx::Syntax> files;
  for (const std::string& text : debugBuild)
    ptx::addSourceNames(files.emplace_back(ptx::parse(text, kSourceName)), text);
  const auto own = std::ranges::find_if(files, hasKernel);
  if (own == files.end()) return nullptr;
  std::iter_swap(files.begin(), own);

  auto program = std::make_shared<const ptx::Program>(ptx::decode(joinedLike(*module.program, std::move(files))));
  // A damaged file must not make the interpreter read parameters that the launch lacks.
  const ptx::Routine& found = program->routines[kernel.routine];
  const auto placeOf = [](const ptx::Span& span) { return std::pair(span.offset, span.size); };
  const bool fits =
      found.isKernel && found.hasBody && std::ranges::equal(found.interface, optimized.interface, {}, placeOf, placeOf);
  int64_t sharedBytes = 0;
  const std::vector<size_t> shared = fits ? program->sharedVariablesOf(kernel.routine) : std::vector<size_t>();
  for (const size_t index : shared) sharedBytes = saturatingAdd(sharedBytes, program->variables[index].size);
  return fits && shared.size() < ptx::kMostSharedVariables && sharedBytes < (1 << 20) ? program : nullptr;
} catch (const InputError&) {
  return nullptr;
}

}  // namespace pitchlab
