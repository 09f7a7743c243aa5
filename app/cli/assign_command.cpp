#include <filesystem>

#include "app/cli/commands.hpp"
#include "app/figure/figure_spec.hpp"
#include "app/lesson/homework/making.hpp"
#include "core/base/encoding.hpp"
#include "core/base/numbers.hpp"
#include "core/formats/scene_loading.hpp"

namespace pitchlab {
namespace {

// `pitchlab assign`: makes the lecturer's and the students' copy of an assignment from its solution.
struct AssignCommand : CliCommand {
  std::string file;
  std::string output;
  std::string studentsOutput;
  std::string taskFile;
  std::vector<std::string> shown;
  std::vector<std::string> hidden;
  std::vector<std::string> leftOut;
  std::vector<std::string> forbidden;
  std::vector<std::string> calls;
  std::string sectors;
  std::string wavefronts;
  std::string absolute;
  std::string relative;
  std::optional<double> points;
  AssignmentDraft draft;

  CliOptions options(SharedOptions& shared) override {
    const OptionRules list{.splitsAtCommas = true};
    const CliOptions own{{"FILE", &file, "assign.file_option", {.isRequired = true}},
                         {"-o,--output", &output, "assign.output_option", {.isRequired = true}},
                         {"--students", &studentsOutput, "assign.students_option"},
                         {"--title", &draft.title, "assign.title.tip"},
                         {"--task", &draft.task, "assign.task.tip"},
                         {"--task-file", &taskFile, "assign.task_option", {.excludes = {"--task"}}},
                         {"--start", &draft.startFile, "assign.start.tip"},
                         {"--leave-out", &leftOut, "assign.leave_out.tip", list},
                         {"--shown", &shown, "assign.shown_option"},
                         {"--hidden", &hidden, "assign.hidden_option"},
                         {"--goal", &draft.goal, "assign.goal.tip", list},
                         {"--no", &forbidden, "assign.forbidden.tip", list},
                         {"--sectors", &sectors, "assign.sectors.tip"},
                         {"--wavefronts", &wavefronts, "assign.wavefronts.tip"},
                         {"--calls", &calls, "assign.calls.tip", list},
                         {"--shared", &draft.limits.needsShared, "assign.shared.tip"},
                         {"--overlap", &draft.limits.needsOverlap, "assign.overlap.tip"},
                         {"--atol", &absolute, "assign.atol.tip"},
                         {"--rtol", &relative, "assign.rtol.tip"},
                         {"--points", &points, "assign.points.tip"},
                         {"--same-inputs", &draft.keepsInputs, "assign.keeps_inputs.tip"},
                         shared.language()};
    return own + optionsOf(draft.options);
  }

  int run(const CommandContext& context) override try {
    if (studentsOutput.empty()) studentsOutput = studentsPathFor(output);
    for (const std::string& path : {output, studentsOutput})
      checkOutput(path, kAssignmentFile, {file, draft.startFile, taskFile});
    completeDraft();
    const MadeAssignment made = makeAssignment(draft, context.backends);
    saveAssignment(made, output, studentsOutput);
    for (const std::string& remark : made.remarks) context.out << remark << '\n';
    context.out << tr("assign.saved", withoutControlCharacters(output), withoutControlCharacters(studentsOutput))
                << '\n';
    return kExitSuccess;
  } catch (const InputError& error) {
    return context.refuse(file, error.what());
  }

  void completeDraft() {
    if (isProgramPath(file)) draft.program = file;
    if (draft.program.empty()) draft.scene = required(readSceneFile(file));
    if (draft.title.empty()) draft.title = draft.scene.title;
    if (draft.title.empty()) draft.title = std::filesystem::path(output).stem().string();
    if (!taskFile.empty())
      draft.task = withPlace("--task-file", [&] { return decodedText(required(readFile(taskFile, limits::kSource))); });
    for (const std::string& size : shown) draft.shown.push_back(problemSizeOf(size));
    for (const std::string& size : hidden) draft.hidden.push_back(problemSizeOf(size));
    for (const std::string& number : leftOut) {
      draft.stepsLeftOut.push_back(
          withPlace("--leave-out", [&] { return stepIndexOf(parseInteger(number).value_or(0), draft.scene); }));
    }
    draft.limits = runLimitsFromJson(Json{{"no", forbidden},
                                          {"sectors", sectors},
                                          {"wavefronts", wavefronts},
                                          {"calls", calls},
                                          {"shared", draft.limits.needsShared},
                                          {"overlap", draft.limits.needsOverlap}});
    draft.tolerance = toleranceOf(absolute, relative);
    draft.points = points.value_or(draft.points);
  }
};

}  // namespace

std::unique_ptr<CliCommand> makeAssignCommand() { return std::make_unique<AssignCommand>(); }

}  // namespace pitchlab
