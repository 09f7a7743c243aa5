#include "app/lesson/homework/grade_files.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "app/figure/figure_files.hpp"
#include "app/figure/tutorial/tutorial_pages.hpp"
#include "app/lesson/homework/kernel_text.hpp"
#include "core/base/encoding.hpp"
#include "core/base/numbers.hpp"
#include "core/base/utf8.hpp"

namespace pitchlab {
namespace {

// Excel reads UTF-8 only after a byte order mark.
constexpr std::string_view kGradeColumns = "\uFEFFname,file,result,score,points,passed,sizes,reason,feedback\r\n";

bool holdsGradeTable(const std::string& path) { return startOfFile(path).starts_with(kGradeColumns); }

bool holdsGradescopeResults(const std::string& path) {
  return startOfFile(path).find(R"("grader": "pitchlab")") != std::string::npos;
}

// An archive from a Chinese Windows unpacks to names in GBK.
std::string pathInUtf8(const std::string& path) {
  for (std::string_view rest = path; !rest.empty();) {
    if (takeCharacter(rest) == kReplacementCharacter) return inUtf8(path, "GB18030");
  }
  return path;
}

// A spreadsheet would take a text that starts with one of these signs for a formula.
std::string csvText(const std::string& text) {
  const std::string plain = printable(withoutControlCharacters(text));
  const bool isFormula = std::ranges::any_of(std::array{"=", "+", "-", "@", "＝", "＋", "－", "＠"},
                                             [&](const char* sign) { return trimmed(plain).starts_with(sign); });
  return (isFormula ? "\"'" : "\"") + replaced(plain, {{"\"", "\"\""}}) + "\"";
}

std::string nameIn(const HandInNames& names, const Grade& grade) {
  return trimmed(grade.student).empty() ? names.name : grade.student;
}

std::string testNameFor(const Assignment& assignment, size_t index) {
  const SizeTest& test = assignment.tests[index];
  if (!test.isHidden) return problemSizeText(test.size);
  const int64_t shown = std::ranges::count(assignment.tests, false, &SizeTest::isHidden);
  return tr("grade.hidden_test", static_cast<int64_t>(index) - shown + 1);
}

// A message has the run's numbers, so at a hidden size only the kind of failure is told.
std::string detailFor(const Assignment& assignment, const Grade& grade, size_t index) {
  return assignment.tests[index].isHidden ? "" : grade.marks[index].detail;
}

std::string scoreSentences(const Assignment& assignment, const Grade& grade) {
  const int64_t passed = std::ranges::count_if(grade.marks, &SizeMark::hasPassed);
  const double score = scoreOf(assignment, grade);
  return sentences({tr("grade.score", exactText(score), exactText(assignment.points), passed, std::ssize(grade.marks)),
                    passed > 0 && score == 0 ? tr("grade.only_shown") : "", tr("grade.on_the_model")});
}

// Messages name lines. Those of host code are empty, and are left out.
std::string numberedSource(const std::string& source) {
  std::string text;
  int number = 0;
  for (const std::string& line : sourceLinesOf(source)) {
    const std::string label = std::to_string(++number);
    if (!trimmed(line).empty())
      text.append(4 - std::min<size_t>(label.size(), 4), ' ').append(label + "  ").append(line + "\n");
  }
  return text;
}

}  // namespace

const FileKind kGradeTable{"grade.a_table", holdsGradeTable};
const FileKind kGradescopeResults{"grade.some_results", holdsGradescopeResults};

std::vector<HandInNames> namesOfHandIns(const std::vector<std::string>& paths) {
  std::map<std::string, int> uses;
  for (const std::string& path : paths) ++uses[std::filesystem::path(pathInUtf8(path)).filename().string()];
  std::vector<HandInNames> all;
  std::set<std::string> taken;
  for (const std::string& path : paths) {
    const std::filesystem::path file = pathInUtf8(path);
    const bool isShared = uses[file.filename().string()] > 1;
    const std::string name = (isShared ? file.parent_path().filename() / file.stem() : file.stem()).string();
    std::string tag = fileTagOf(name);
    for (int copy = 2; !taken.insert(lowerCase(tag)).second; ++copy) tag = fileTagOf(name) + "-" + std::to_string(copy);
    all.push_back({file.string(), name, tag});
  }
  return all;
}

std::string gradeTableHead() { return std::string(kGradeColumns); }

std::string gradeTableRow(const Assignment& assignment, const HandInNames& names, const Grade& grade,
                          const std::string& page) {
  const SizeMark* failure = grade.firstFailure();
  std::string reason;
  if (failure != nullptr) {
    const auto index = static_cast<size_t>(failure - grade.marks.data());
    const SizeTest& test = assignment.tests[index];
    const std::string size = problemSizeText(test.size);
    reason =
        tr("place.field", test.isHidden ? testNameFor(assignment, index) + " (" + size + ")" : size, failure->detail);
    // What is the same at all sizes has nothing to do with them.
    if (std::ranges::count(grade.marks, failure->detail, &SizeMark::detail) == std::ssize(grade.marks))
      reason = failure->detail;
  }
  return joined({csvText(nameIn(names, grade)), csvText(names.file),
                 std::string(markName(failure != nullptr ? failure->kind : MarkKind::Passed)),
                 exactText(scoreOf(assignment, grade)), exactText(assignment.points),
                 std::to_string(std::ranges::count_if(grade.marks, &SizeMark::hasPassed)),
                 std::to_string(grade.marks.size()), csvText(reason), csvText(page)},
                ",") +
         "\r\n";
}

std::string feedbackPage(const Assignment& assignment, const HandInNames& names, const Grade& grade) {
  TutorialPages page;
  page.addParagraph(scoreSentences(assignment, grade));
  for (size_t index = 0; index < grade.marks.size(); ++index) {
    const SizeMark& mark = grade.marks[index];
    const std::string heading = tr("place.field", testNameFor(assignment, index), markText(mark.kind));
    page.beginSection((mark.hasPassed() ? "✓ " : "✗ ") + heading, detailFor(assignment, grade, index));
    for (const FeedbackPicture& picture : grade.pictures) {
      if (picture.test == index) page.addImage("", picture.url, picture.width, picture.alt);
    }
    page.endSection();
  }
  page.beginSection(tr("grade.task"), assignment.task);
  page.endSection();
  if (!trimmed(grade.source).empty()) {
    page.beginSection(tr("grade.your_source"), "");
    page.addSource(numberedSource(grade.source));
    page.endSection();
  }
  return page.html(tr("place.field", assignment.title, withoutControlCharacters(nameIn(names, grade))));
}

// Gradescope shows texts as they are unless it is told that they are markup.
std::string gradescopeResults(const Assignment& assignment, const Grade& grade) {
  Json results{{"extra_data", {{"grader", "pitchlab"}}},
               {"score", scoreOf(assignment, grade)},
               {"output", scoreSentences(assignment, grade)},
               {"output_format", "text"},
               {"test_output_format", "text"},
               {"test_name_format", "text"},
               {"stdout_visibility", "hidden"}};
  for (size_t index = 0; index < grade.marks.size(); ++index) {
    const SizeMark& mark = grade.marks[index];
    const std::string detail = detailFor(assignment, grade, index);
    results["tests"].push_back(Json{{"name", testNameFor(assignment, index)},
                                    {"score", pointsAt(assignment, grade, index)},
                                    {"max_score", assignment.points / static_cast<double>(grade.marks.size())},
                                    {"status", mark.hasPassed() ? "passed" : "failed"},
                                    {"output", detail.empty() ? markText(mark.kind) : detail},
                                    {"visibility", "visible"}});
  }
  return results.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace pitchlab
