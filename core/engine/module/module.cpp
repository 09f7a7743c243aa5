#include "core/engine/module/module.hpp"

#include <algorithm>
#include <map>

#include "core/base/limits.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/compiler.hpp"
#include "core/engine/module/debug_build.hpp"
#include "core/engine/module/precompiled.hpp"
#include "core/engine/module/reflection.hpp"
#include "core/engine/module/resources.hpp"
#include "core/engine/ptx/program.hpp"
#include "core/language/expression.hpp"
#include "core/scene/calls/call.hpp"
#include "core/scene/variables.hpp"

namespace pitchlab {
namespace {

constexpr size_t kErrorsInSummary = 3;
constexpr size_t kMostErrors = 50;
// Each costs a compilation.
constexpr size_t kMostTypeQuestions = 16;

// Two of NVRTC's messages would puzzle a learner who has pasted a whole program.
std::string plainerMessage(std::string_view message) {
  const size_t quote = message.find('"');
  if (message.find("open source file") != std::string_view::npos && quote != std::string_view::npos)
    return tr("source.include", excerpt(message.substr(quote + 1, message.find('"', quote + 1) - quote - 1)));
  if (message.find("is considered a host") != std::string_view::npos) return tr("source.host_code");
  return withoutControlCharacters(message);
}

// From "source(2): error: expected a ;"
std::vector<CompilerError> errorsIn(std::string_view log) {
  std::vector<CompilerError> errors;
  for (const std::string_view line : splitAt(log, "\n")) {
    const size_t close = line.find("): ");
    const size_t message = line.find(": ", line.find("error", close));
    if (line.starts_with(' ') || message == std::string_view::npos || errors.size() == kMostErrors) continue;
    const size_t number = kSourceName.size() + 1;
    const auto place = line.starts_with(kSourceName) ? parseInteger(line.substr(number, close - number)) : std::nullopt;
    errors.push_back({static_cast<int>(place.value_or(0)), plainerMessage(line.substr(message + 2))});
  }
  if (errors.empty()) errors.push_back({0, withoutControlCharacters(trimmed(log.substr(0, 300)))});
  return errors;
}

// PTX has no C++ types. So the compiler is asked to instantiate a template with each, and the mangled name tells.
TypeSpeller spellerFor(const std::string& text, Compiler& compiler, const std::stop_token& stop) {
  using Types = std::vector<std::string>;
  return [&, known = std::map<Types, Types>()](const Types& types) mutable {
    if (types.empty() || (known.size() == kMostTypeQuestions && !known.contains(types))) return Types();
    const auto [entry, isNew] = known.try_emplace(types);
    if (!isNew) return entry->second;
    Types probes;
    for (const std::string& type : types) probes.push_back(std::string(kTypeQuestion) + type + ">");
    const Compilation typed = required(compiler.compile(text, probes, stop));
    for (const std::string& lowered : typed.loweredNames) {
      const std::string probe = demangled(lowered);
      const size_t open = probe.find('<') + 1;
      entry->second.emplace_back(trimmed(std::string_view(probe).substr(open, probe.rfind('>') - open)));
    }
    return entry->second;
  };
}

// Compiles, decodes the PTX, and finds the symbols and kernels in it. Throws InputError past a limit.
Compiled build(const std::vector<std::string>& lines, const std::vector<std::string>& wanted, Compiler& compiler,
               const std::stop_token& stop) {
  const std::string text = textToCompile(lines);
  Compilation compiled = required(compiler.compile(text, wanted, stop));
  if (compiled.ptx.empty()) return {nullptr, errorsIn(compiled.log)};
  if (compiled.ptx.size() > limits::kPtx.asSize()) throw InputError(tr("limit.ptx"));

  auto module = std::make_shared<Module>();
  module->ptx = std::move(compiled.ptx);
  ptx::Syntax syntax = ptx::parse(module->ptx, kSourceName);
  if (hasSharedVariables(syntax)) addSharedTypes(syntax, debugBuildOf(text, wanted, compiler, stop));
  module->program = std::make_shared<const ptx::Program>(ptx::decode(std::move(syntax)));
  const TypeSpeller spell = spellerFor(text, compiler, stop);
  module->symbols = symbolsOf(*module->program, spell);
  module->kernels = kernelsOf(*module->program, text, spell);
  const auto isDemanding = [&](const Kernel& kernel) { return mayLackResources(*module->program, kernel.routine); };
  const std::string log =
      std::ranges::any_of(module->kernels, isDemanding) ? compiler.assemble(text, wanted, stop) : "";
  for (Kernel& kernel : module->kernels)
    kernel.resources = resourcesIn(log, module->program->routines[kernel.routine].name);
  // An instance goes by the name that the scene has for it. Two names may mean one instance.
  std::vector<Kernel> instances;
  for (size_t i = 0; i < wanted.size(); ++i) {
    const auto routine = module->program->findRoutine(compiled.loweredNames.at(i));
    const auto found = std::ranges::find(module->kernels, routine, &Kernel::routine);
    if (found != module->kernels.end()) instances.emplace_back(*found).name = wanted[i];
  }
  for (const Kernel& instance : instances)
    std::erase_if(module->kernels, [&](const Kernel& kernel) { return kernel.routine == instance.routine; });
  module->kernels.insert(module->kernels.end(), instances.begin(), instances.end());
  return {std::move(module), {}};
}

std::vector<std::string> instancesLaunchedBy(const Scene& scene) {
  std::vector<std::string> instances;
  for (const Step& step : scene.steps) {
    if (step.call->family != Family::Launch) continue;
    const std::string name = kernelNameIn(scene, step);
    if (name.find('<') != std::string::npos && std::ranges::count(instances, name) == 0) instances.push_back(name);
  }
  return instances;
}

}  // namespace

std::string textToCompile(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) {
    text.append(line).append("\n");
    if (text.size() > limits::kSource.asSize()) throw InputError(tr("limit.source"));
  }
  // A zero would end the text, and a lone carriage return might count as a line.
  std::ranges::replace_if(
      text, [](char c) { return c != '\n' && c != '\t' && static_cast<unsigned char>(c) < ' '; }, ' ');
  return text;
}

std::string Compiled::summary() const {
  std::vector<std::string> texts;
  for (const CompilerError& error : errors) {
    if (texts.size() < kErrorsInSummary)
      texts.push_back(error.line > 0 ? tr("source.line", error.line, error.text) : error.text);
  }
  return joined(texts, "; ");
}

std::string kernelNameIn(const Scene& scene, const Step& launch) {
  std::string name = withoutControlCharacters(trimmed(launch.field(Slot{Role::Kernel})));
  const size_t open = name.find('<');
  if (open == std::string::npos || scene.recording) return name;
  Variables defines(scene.defines);
  return name.substr(0, open) + withIdentifiers(name.substr(open), [&](std::string_view word) {
           const auto value = defines.isDefine(word) ? defines.tryEvaluate(word) : std::nullopt;
           return value ? std::to_string(*value) : std::string(word);
         });
}

bool needsCompiling(const Scene& scene) {
  if (scene.source.empty()) return false;
  const Compiled* known = scene.compiled.result.get();
  if (known == nullptr || known->recording != scene.recording || known->source != scene.source) return true;
  if (scene.recording) return false;

  // Instances that are no longer launched do no harm, unless one of them may be what did not compile.
  const std::vector<std::string> wanted = instancesLaunchedBy(scene);
  if (!known->module && !scene.isExcerpt) return wanted != known->instances;
  return std::ranges::any_of(wanted,
                             [&](const std::string& name) { return std::ranges::count(known->instances, name) == 0; });
}

Scene withCompiledSource(Scene scene, Compiler& compiler, const std::stop_token& stop) {
  if (!needsCompiling(scene)) return scene;
  if (scene.recording) {
    scene.compiled = {loadRecordedModule(scene)};
    return scene;
  }
  std::vector<std::string> instances = instancesLaunchedBy(scene);
  const auto built = catchInputError([&] {
    PrecompiledKernels own = compilerFor(scene, compiler);
    return build(scene.source, instances, own, stop);
  });
  Compiled compiled = built ? *built : Compiled{nullptr, {{0, built.error()}}};
  compiled.source = scene.source;
  compiled.instances = std::move(instances);
  scene.compiled = {std::make_shared<const Compiled>(std::move(compiled))};
  return scene;
}

}  // namespace pitchlab
