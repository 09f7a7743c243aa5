#include <algorithm>

#include "app/cli/commands.hpp"
#include "app/cli/compare_options.hpp"
#include "app/cli/progress_line.hpp"
#include "app/cli/report/comparison_report.hpp"
#include "app/cli/report/run_report.hpp"
#include "app/cli/report/traffic_report.hpp"
#include "app/cli/terminal.hpp"
#include "core/analysis/compare/comparison_text.hpp"
#include "core/analysis/compare/scene_comparing.hpp"
#include "core/base/free_memory.hpp"
#include "core/formats/scene_loading.hpp"
#include "core/formats/scene_saving.hpp"

namespace pitchlab {
namespace {

// `pitchlab run`: runs scenes or programs, and prints a report for each. A file that cannot be used does not stop the
// others, and the exit status is the worst of all.
struct RunCommand : CliCommand {
  std::vector<std::string> files;
  bool json = false;
  bool listsTraffic = false;
  // Where to save the scene, if anywhere.
  std::string output;
  ProgramOptions program;
  CompareOptions comparing;

  CliOptions options(SharedOptions& shared) override {
    const CliOptions own{{"FILE", &files, "cli.files", {.isRequired = true}},
                         {"--json", &json, "cli.as_json"},
                         {"--traffic", &listsTraffic, "traffic.list_option"},
                         {"-o,--output", &output, "cli.save_scene"},
                         shared.backend(),
                         shared.language()};
    return own + comparing.options() + optionsOf(program);
  }

  bool isForScripts() const override { return json; }

  int run(const CommandContext& context) override {
    if (files.size() > 1 && !output.empty()) throw InputError(tr("cli.one_file_to_save"));
    program.console = terminalConsole(context.errors);
    int worst = kExitSuccess;
    for (const std::string& file : files) {
      const auto status = catchLackOfMemory([&] { return report(file, context); });
      if (!status && json) context.out << jsonError(file, status.error());
      if (!status && !json) context.tell(file, status.error());
      worst = std::max(worst, status ? *status : kExitBadInput);
      if (!context.out.flush()) {
        context.errors << tr("cli.output_failed") << '\n';
        return kExitBadInput;
      }
    }
    return worst;
  }

  // Prints one file's report, and gives its exit status. Throws InputError.
  int report(const std::string& file, const CommandContext& context) const {
    std::vector<std::string> inputs = program.otherSources;
    inputs.push_back(file);
    if (!output.empty()) checkOutput(output, isProgramPath(file) ? kPlainSceneFile : kSceneFile, inputs);

    std::optional<ProgressLine> line;
    Backends backends = context.backends;
    ProgramOptions options = program;
    if (context.areErrorsOnTerminal) backends.progress = options.progress = &line.emplace(context.errors).progress;
    const RecordedProgram loaded = required(loadOrRecord(file, backends, options));
    const Scene& scene = loaded.scene;
    const std::optional<Expectation> expectation = comparing.expectationFor(scene);
    const SceneRun result = required(runScene(scene, backends, {.earlier = {loaded.run.get()}}));
    line.reset();
    if (const auto failure = whyNotBuildable(result.trace.plan)) throw InputError(failure->message);
    Result<Done> saved = Done{};
    if (!output.empty()) {
      // A program's headers are inputs too, but are not known until it has been recorded.
      if (isProgramPath(file))
        std::ranges::transform(scene.recording->files, back_inserter(inputs), &Recording::File::name);
      checkOutput(output, kAnyFile, inputs);
      saved = saveScene(scene, output);
    }
    // People still get the report of a run that cannot be saved. A script gets one line for each file.
    if (json) required(saved);

    std::vector<Finding> findings = findingsOf(scene, result.trace, {}, backends.compiler);
    const Trace& trace = result.trace;
    const auto comparison = compareScene({scene, trace.plan, trace.launches, &trace, {.earlier = {loaded.run.get()}}},
                                         expectation, findings);
    const bool isCompared = comparison && comparison->problem.empty();
    if (comparison && !isCompared && json) throw InputError(headlineOf(*comparison));
    context.out << (json ? jsonReport(file, scene, result, findings, comparison.get())
                         : textReport(file, scene, result, findings, context.backends));
    if (listsTraffic && !json) context.out << trafficReport(trace);
    if (isCompared && !json) context.out << comparisonLine(*comparison);
    required(saved);
    if (comparison && !isCompared) throw InputError(headlineOf(*comparison));
    const bool allSucceeded = std::ranges::all_of(result.trace.steps, &StepResult::succeeded);
    const bool hasError = std::ranges::count(findings, Severity::Error, &Finding::severity) > 0;
    return allSucceeded && !hasError ? kExitSuccess : kExitFailedCall;
  }
};

}  // namespace

std::unique_ptr<CliCommand> makeRunCommand() { return std::make_unique<RunCommand>(); }

}  // namespace pitchlab
