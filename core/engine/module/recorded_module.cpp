#include <algorithm>

#include "core/base/text.hpp"
#include "core/engine/module/compiler.hpp"
#include "core/engine/module/debug_build.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/module/reflection.hpp"
#include "core/engine/ptx/program.hpp"
#include "core/language/expression.hpp"

namespace pitchlab {
namespace {

// A file may be damaged, so the recorded parts must fit the parameter that the PTX has.
void describeParameter(KernelParameter& parameter, const std::vector<ParameterPart>& parts) {
  const auto fits = [&](const ParameterPart& part) {
    const bool isWide = part.form == ParameterPart::Form::Pointer;
    return part.size >= Bytes(isWide ? 8 : 1) && part.size <= Bytes(8) && part.offset + part.size <= parameter.size;
  };
  if (parts.empty() || !std::ranges::all_of(parts, fits)) throw InputError(tr("scene.damaged_recording", "parts"));
  parameter.isStruct = parts.size() > 1;
  parameter.parts = parts;
  for (ParameterPart& part : parameter.parts) part.offset = part.offset + parameter.offset;
}

std::vector<Kernel> recordedKernels(const std::vector<Kernel>& all, const ptx::Program& program,
                                    const Recording& recording) {
  std::vector<Kernel> kernels;
  for (const RecordedKernel& recorded : recording.kernels) {
    const auto found = std::ranges::find(all, program.findRoutine(recorded.entry), &Kernel::routine);
    if (found == all.end() || found->parameters.size() != recorded.parameters.size() ||
        identifiersIn(recorded.name).empty())
      throw InputError(tr("scene.damaged_recording", excerpt(recorded.name)));
    Kernel& kernel = kernels.emplace_back(*found);
    kernel.name = recorded.name;
    kernel.resources = recorded.resources;
    for (size_t i = 0; i < kernel.parameters.size(); ++i)
      describeParameter(kernel.parameters[i], recorded.parameters[i]);
  }
  return kernels;
}

Compiled load(const Scene& scene) {
  const Recording& recording = *scene.recording;
  const TypeSpeller noTypes = [](const std::vector<std::string>& /*types*/) { return std::vector<std::string>(); };
  auto module = std::make_shared<Module>();
  module->ptx = recording.ptx;
  ptx::Syntax syntax = ptx::parse(module->ptx, kSourceName);
  addSharedTypes(syntax, recording.debugBuild);
  module->program = std::make_shared<const ptx::Program>(ptx::decode(std::move(syntax)));
  module->kernels =
      recordedKernels(kernelsOf(*module->program, joined(scene.source, "\n"), noTypes), *module->program, recording);
  for (Symbol& symbol : symbolsOf(*module->program, noTypes)) {
    const auto recorded = std::ranges::find(recording.symbols, symbol.variable->name, &RecordedSymbol::variable);
    if (recorded == recording.symbols.end()) continue;
    symbol.name = recorded->name;
    symbol.isManaged = recorded->isManaged;
    symbol.isReference = recorded->isReference;
    readSymbolType(symbol, recorded->type);
    module->symbols.push_back(std::move(symbol));
  }
  return {std::move(module), {}};
}

}  // namespace

std::shared_ptr<const Compiled> loadRecordedModule(const Scene& scene) {
  const auto loaded = catchInputError([&] { return load(scene); });
  Compiled compiled = loaded ? *loaded : Compiled{nullptr, {{0, loaded.error()}}};
  compiled.source = scene.source;
  compiled.recording = scene.recording;
  return std::make_shared<const Compiled>(std::move(compiled));
}

}  // namespace pitchlab
