#include <algorithm>
#include <filesystem>
#include <thread>

#include "app/cli/commands.hpp"
#include "app/figure/tutorial/tutorial_pages.hpp"
#include "app/lesson/homework/grade_files.hpp"
#include "core/base/free_memory.hpp"
#include "core/base/numbers.hpp"
#include "core/formats/scene_loading.hpp"

namespace pitchlab {
namespace {

constexpr Bytes kMemoryOfHandIn{int64_t{2} << 30};

// `pitchlab grade`: judges each hand-in in a process of its own, and writes the table, the pages and Gradescope's
// results.
struct GradeCommand : CliCommand {
  std::string assignmentFile;
  std::vector<std::string> files;
  std::string folder = "grades";
  bool isForGradescope = false;
  int atOnce = 0;
  int seconds = 60;

  CliOptions options(SharedOptions& shared) override {
    return {{"ASSIGNMENT", &assignmentFile, "grade.assignment_option", {.isRequired = true}},
            {"FILE", &files, "grade.files_option", {.isRequired = true}},
            {"-o,--output", &folder, "grade.folder_option", {.showsDefault = true}},
            {"--gradescope", &isForGradescope, "grade.gradescope_option"},
            {"-j,--jobs", &atOnce, "grade.jobs_option", {.range = std::pair(1, 256)}},
            {"--time-limit", &seconds, "grade.seconds_option", {.range = std::pair(1, 86'400), .showsDefault = true}},
            shared.language()};
  }

  int run(const CommandContext& context) override {
    const auto scene = readSceneFile(assignmentFile);
    const auto assignment = scene ? readAssignment(*scene) : Failure{scene.error()};
    if (!assignment) return context.refuse(assignmentFile, assignment.error());
    if (!assignment->isLecturers) return context.refuse(assignmentFile, tr("grade.students_copy"));
    const std::vector<HandInNames> names = namesOfHandIns(files);
    checkOutputs(names);
    // A missing compiler is no student's fault. This also loads it once for all.
    if (!scene->source.empty()) required(context.backends.compiler->compile("", {}, {}));

    FileBatch batch;
    batch.makeFolder(pathOf("feedback"));
    std::vector<std::string> rows(files.size());
    int64_t passed = 0;
    const auto work = [&](size_t job, const IsolatedJobs::Send& send) {
      gradeFile(*assignment, files[job], context.backends,
                [&](const Grade& grade) { send(gradeToLine(grade) + "\n"); });
    };
    const auto take = [&](size_t job, const std::string& sent, bool wasTooSlow) {
      const Grade grade = lastGradeIn(sent, *assignment, wasTooSlow);
      rows[job] = gradeTableRow(*assignment, names[job], grade, pageOf(names[job]));
      batch.add(pathOf(pageOf(names[job])), feedbackPage(*assignment, names[job], grade), kHtmlPage);
      if (isForGradescope) {
        batch.makeFolder(std::filesystem::path(resultsOf(names[job])).parent_path().string());
        batch.add(resultsOf(names[job]), gradescopeResults(*assignment, grade), kGradescopeResults);
      }
      const SizeMark* failure = grade.firstFailure();
      if (failure == nullptr) ++passed;
      context.out << tr("grade.line", withoutControlCharacters(names[job].file), exactText(scoreOf(*assignment, grade)),
                        exactText(assignment->points), markText(failure != nullptr ? failure->kind : MarkKind::Passed))
                  << '\n';
      context.out.flush();
    };
    const size_t cores = atOnce > 0 ? static_cast<size_t>(atOnce) : std::max(std::thread::hardware_concurrency(), 1U);
    context.runIsolated({files.size(), cores, std::chrono::seconds(seconds), kMemoryOfHandIn, work, take});
    batch.add(tablePath(), gradeTableHead() + joined(rows, ""), kGradeTable);
    batch.commit();
    context.out << tr("grade.done", passed, std::ssize(files), withoutControlCharacters(tablePath())) << '\n';
    return kExitSuccess;
  }

  std::string pathOf(const std::string& name) const { return (std::filesystem::path(folder) / name).string(); }
  std::string tablePath() const { return pathOf("grades.csv"); }
  static std::string pageOf(const HandInNames& names) { return "feedback/" + names.tag + ".html"; }
  // Gradescope grades one hand-in at a time.
  std::string resultsOf(const HandInNames& names) const {
    return pathOf(files.size() == 1 ? "results.json" : "gradescope/" + names.tag + "/results.json");
  }

  void checkOutputs(const std::vector<HandInNames>& names) const {
    std::vector<std::string> inputs = files;
    inputs.push_back(assignmentFile);
    const auto check = [&](const std::string& path, const FileKind& kind) {
      if (std::error_code unknown; std::filesystem::exists(path, unknown)) checkOutput(path, kind, inputs);
    };
    check(tablePath(), kGradeTable);
    for (const HandInNames& each : names) {
      check(pathOf(pageOf(each)), kHtmlPage);
      if (isForGradescope) check(resultsOf(each), kGradescopeResults);
    }
  }

  // A grade stands even if its process ended while drawing the pictures.
  Grade lastGradeIn(const std::string& sent, const Assignment& assignment, bool wasTooSlow) const {
    const std::vector<std::string_view> lines = splitAt(sent, "\n");
    for (size_t line = lines.size(); line-- > 0;) {
      if (const auto grade = gradeFromLine(lines[line])) return *grade;
    }
    if (wasTooSlow) return gradeWithout(assignment, MarkKind::Endless, tr("grade.too_slow", seconds));
    return gradeWithout(assignment, MarkKind::Broken, tr("grade.crashed"));
  }
};

}  // namespace

std::unique_ptr<CliCommand> makeGradeCommand() { return std::make_unique<GradeCommand>(); }

}  // namespace pitchlab
