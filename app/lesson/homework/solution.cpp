#include "app/lesson/homework/solution.hpp"

#include <algorithm>
#include <map>

#include "app/figure/figure_spec.hpp"
#include "app/lesson/homework/kernel_text.hpp"
#include "app/lesson/homework/test_inputs.hpp"
#include "core/base/encoding.hpp"
#include "core/base/program_paths.hpp"
#include "core/formats/private_data.hpp"
#include "core/formats/scene_loading.hpp"
#include "core/language/expression.hpp"
#include "core/scene/variables.hpp"

namespace pitchlab {
namespace {

// Only what it takes to run. Figures, comments, drafts and lessons may all tell of the solution.
Scene bareSceneOf(const Scene& scene) {
  Scene bare;
  bare.defines = scene.defines;
  bare.source = scene.source;
  bare.steps = scene.steps;
  bare.widths = scene.widths;
  for (Step& step : bare.steps) {
    step.unknown.clear();
    step.recorded = {};
  }
  return bare;
}

// What nvcc was told with -D has to stand in the source.
void addMacros(std::vector<std::string>& source, const AssignmentDraft& draft, ProblemSize macros) {
  for (const std::string& text : draft.options.defines) {
    const size_t sign = text.find('=');
    const std::string name = text.substr(0, sign);
    if (std::ranges::count(macros, name, &Define::name) == 0)
      macros.push_back({name, sign == std::string::npos ? "1" : text.substr(sign + 1)});
  }
  for (const Define& macro : macros) {
    if (!setMacro(source, macro) && isFromProgram(draft))
      source.insert(source.begin(), "#define " + macro.name + " " + macro.expression);
  }
}

Scene recordingAt(const AssignmentDraft& draft, const ProblemSize& size, const Backends& backends,
                  const std::stop_token& stop) {
  if (draft.program.empty()) return size.empty() ? draft.scene : throw InputError(tr("assign.needs_program"));
  ProgramOptions options = draft.options;
  for (const Define& define : size) {
    std::erase_if(options.defines, [&](const std::string& other) { return other.starts_with(define.name + "="); });
    options.defines.push_back(define.name + "=" + define.expression);
  }
  Scene scene = required(backends.recordProgram(draft.program, options, stop)).scene;
  const Recording& recording = *scene.recording;
  if (!recording.errors.empty()) {
    const CompilerError& error = recording.errors.front();
    throw InputError(tr("place.field", placeText(recording, error.line), withoutControlCharacters(error.text)));
  }
  if (recording.ending.reason != Ending::Reason::Exit || recording.ending.number != 0)
    throw InputError(tr("assign.program_fails"));
  return scene;
}

// A #define of the program's own wins over -D, unless an #ifndef guards it.
bool followsMacro(const std::vector<std::string>& source, const Define& macro) {
  std::vector<std::string> changed = source;
  if (!setMacro(changed, macro)) return usesMacro(source, macro.name);
  return std::ranges::any_of(source, [&](const std::string& line) {
    const std::vector<std::string_view> words = splitAt(line, " \t#()!");
    return trimmed(line).starts_with('#') && !words.empty() && words[0].starts_with("if") &&
           std::ranges::count(words, macro.name) > 0;
  });
}

// A define that the source has as a macro too would be shown under another name, so the steps get its value.
void writeOutMacros(Scene& scene) {
  Variables defines(scene.defines);
  std::map<std::string, std::string, std::less<>> values;
  for (const Define& define : scene.defines) {
    std::vector<std::string> source = scene.source;
    const auto value = defines.tryEvaluate(define.name);
    if (value && *value >= 0 && setMacro(source, define)) values[define.name] = std::to_string(*value);
  }
  const auto writeOut = [&](std::string& text) {
    text = withIdentifiers(text, [&](std::string_view word) {
      const auto found = values.find(word);
      return found != values.end() ? found->second : std::string(word);
    });
  };
  std::erase_if(scene.defines, [&](const Define& define) { return values.contains(define.name); });
  for (Define& define : scene.defines) writeOut(define.expression);
  for (Step& step : scene.steps) {
    for (auto& [path, text] : step.fields) writeOut(text);
  }
}

Solution solutionOfProgram(const AssignmentDraft& draft, const ProblemSize& size, const Scene& recorded) {
  for (const Define& define : size) {
    if (!followsMacro(recorded.source, define)) throw InputError(tr("assign.needs_ifndef", excerpt(define.name)));
  }
  // The program's own reference is among the bytes that no call reads.
  Solution solution{bareSceneOf(withoutPrivateData(recorded)), wholeTextOf(recorded)};
  for (const Step& step : recorded.steps) {
    if (step.recorded && !step.recorded->elementName.empty()) solution.opaque.push_back(step.field("name"));
  }
  Scene& scene = solution.scene;
  scene.source = tidySourceOf(kernelTextOf(solution.text));
  addMacros(scene.source, draft, size);
  writeOutMacros(scene);
  // Without the cleaning up, the last step shows the result.
  const auto cleansUp = [](const CallInfo& call) {
    return call.family == Family::Release || call.id == CallId::HostExit || call.id == CallId::CudaDeviceReset;
  };
  while (!scene.steps.empty() && cleansUp(*scene.steps.back().call)) scene.steps.pop_back();
  for (const Define& define : size) scene.define(define.name, define.expression);
  return solution;
}

// Of a text that may have host code, and whose solution may be marked.
std::vector<std::string> startingSourceOf(const std::string& text, const Solution& solution, bool isProgram) {
  const std::string rest = withoutMarkedSolution(text);
  return tidySourceOf(isProgram ? kernelTextOf(rest, joined(solution.scene.source, "\n")) : rest);
}

Scene startInFile(const AssignmentDraft& draft, const Solution& solution, Scene start) {
  if (isSourcePath(draft.startFile)) {
    start.source = startingSourceOf(decodedText(required(readFile(draft.startFile, limits::kSource))), solution, true);
    return start;
  }
  const Scene own = required(readSceneFile(draft.startFile));
  if (!own.recording && !isFromProgram(draft)) start = bareSceneOf(own);
  const bool isProgram = static_cast<bool>(own.recording);
  start.source = startingSourceOf(isProgram ? wholeTextOf(own) : joined(own.source, "\n"), solution, isProgram);
  return start;
}

}  // namespace

Solution solutionAt(const AssignmentDraft& draft, const ProblemSize& size, const Backends& backends,
                    const std::stop_token& stop) {
  if (isFromProgram(draft)) return solutionOfProgram(draft, size, recordingAt(draft, size, backends, stop));
  if (draft.scene.sourceDraft) throw InputError(tr("assign.has_draft"));
  Scene scene = bareSceneOf(draft.scene);
  for (const Define& define : size) {
    if (scene.findDefine(define.name) == nullptr) throw InputError(tr("assign.no_define", excerpt(define.name)));
    scene.define(define.name, define.expression);
    if (usesMacro(scene.source, define.name)) setMacro(scene.source, define);
  }
  scene.compiled = draft.scene.compiled;
  return {withFittedValues(std::move(scene)), joined(draft.scene.source, "\n")};
}

Scene startOf(const AssignmentDraft& draft, const Solution& solution, const std::vector<size_t>& writers) {
  Scene start = solution.scene;
  for (Step& step : start.steps) step.note.clear();
  if (!draft.stepsLeftOut.empty() && isFromProgram(draft)) throw InputError(tr("assign.steps_are_fixed"));
  const bool isDefault = draft.startFile.empty() && draft.stepsLeftOut.empty();
  const auto launches = [](const Step& step) { return step.call->family == Family::Launch; };
  const bool hasKernels = std::ranges::any_of(start.steps, launches);
  const std::vector<size_t>& leftOut = isDefault && !hasKernels && !isFromProgram(draft) ? writers : draft.stepsLeftOut;
  for (size_t step = start.steps.size(); step-- > 0;) {
    if (std::ranges::count(leftOut, step) > 0) start.steps.erase(start.steps.begin() + static_cast<ptrdiff_t>(step));
  }

  if (!draft.startFile.empty()) {
    start = withPlace(withoutControlCharacters(draft.startFile), [&] { return startInFile(draft, solution, start); });
  } else if (marksSolution(solution.text)) {
    start.source = startingSourceOf(solution.text, solution, isFromProgram(draft));
  } else if (isDefault && hasKernels) {
    start.source = tidySourceOf(withEmptyKernels(joined(start.source, "\n")));
  }
  // The lecturer's own value may be a hidden one.
  addMacros(start.source, draft, draft.shown.front());
  return start;
}

}  // namespace pitchlab
