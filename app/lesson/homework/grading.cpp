#include "app/lesson/homework/grading.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "app/figure/figure_maker.hpp"
#include "app/figure/output/markup.hpp"
#include "app/lesson/homework/kernel_text.hpp"
#include "core/base/encoding.hpp"
#include "core/base/free_memory.hpp"
#include "core/base/packed_bytes.hpp"
#include "core/base/program_paths.hpp"
#include "core/engine/module/module.hpp"
#include "core/formats/scene_loading.hpp"

namespace pitchlab {
namespace {

constexpr size_t kLongestShownSource = 65'536;

// A program, or a recording of one, gives its kernels' text alone. A draft is what the student saw last.
Scene workInFile(const std::string& path, std::string& student) {
  Scene work;
  if (isSourcePath(path)) {
    work.source = sourceLinesOf(kernelTextOf(decodedText(required(readFile(path, limits::kSource)))));
    return work;
  }
  const Scene handed = required(readSceneFile(path));
  student = excerpt(studentOf(handed));
  if (handed.recording) {
    work.source = sourceLinesOf(kernelTextOf(wholeTextOf(handed)));
    return work;
  }
  work.source = sourceLinesOf(textToCompile(handed.sourceDraft.value_or(handed.source)));
  if (trimmed(joined(work.source, "")).empty()) work.source.clear();
  work.defines = handed.defines;
  work.steps = handed.steps;
  for (Step& step : work.steps) {
    step.recorded = {};
    step.unknown.clear();
  }
  return work;
}

// A small file can unpack to gigabytes, which the limit on memory would stop only after seconds.
bool unpacksBeyond(std::string_view json, Bytes limit) {
  constexpr std::string_view kKey = "\"zlib\"";
  for (size_t key = json.find(kKey); key != std::string_view::npos; key = json.find(kKey)) {
    json.remove_prefix(key + kKey.size());
    const std::string_view rest = json.substr(std::min(json.find('"'), json.size() - 1) + 1);
    const auto unpacked = catchInputError([&] { return unpackedBytes(rest.substr(0, rest.find('"')), limit); });
    if (!unpacked && unpacked.error() != tr("scene.damaged_bytes")) return true;
  }
  return false;
}

std::optional<Grade> refusalOfFile(const Assignment& assignment, const std::string& path) {
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  if (error) return gradeWithout(assignment, MarkKind::Broken, tr("file.unreadable", error.message()));
  const Bytes limit = isSourcePath(path) ? limits::kSource : kLargestHandIn;
  if (size > limit.asSize()) return gradeWithout(assignment, MarkKind::TooLarge, tr("limit.file", limit.count >> 20));
  const Bytes memory = std::ranges::max_element(assignment.tests, {}, &SizeTest::memory)->memory;
  if (const auto contents = readFile(path, limit); contents && unpacksBeyond(*contents, memory))
    return gradeWithout(assignment, MarkKind::TooLarge, tr("homework.too_much_memory", memory.count >> 20));
  return std::nullopt;
}

FeedbackPicture pictureAt(const Assignment& assignment, size_t index, const SizeMark& mark, const Scene& work,
                          const Backends& backends) {
  const SizeTest& test = assignment.tests[index];
  const Scene attempt = withCompiledSource(attemptAt(assignment, test, work), *backends.compiler);
  FigureSpec spec;
  spec.step = mark.step.value_or(0);
  spec.language = language();
  spec.withScene = false;
  spec.panels.set({"title", "note", "code", "summary"}, false);
  if (mark.kind == MarkKind::Wrong) spec.expectation = expectationAt(assignment, test, mark.buffer);
  spec.traffic.isOpen = mark.kind == MarkKind::OverLimit && (test.bounds.sectors || test.bounds.wavefronts);
  FigureMaker maker(backends);
  auto shown = catchInputError([&] { return maker.shownStepsOf(attempt, spec); });
  // A buffer of another size cannot be compared, and a copy has no traffic.
  if (!shown) {
    spec.expectation.reset();
    spec.traffic = {};
    shown = maker.shownStepsOf(attempt, spec);
  }
  const Figure figure = maker.layOut(attempt, spec, *shown);
  return {index, dataUrl("image/png", maker.png(figure, spec, attempt)), figure.pixelWidth, figure.alt};
}

}  // namespace

const SizeMark* Grade::firstFailure() const {
  const auto found = std::ranges::find_if_not(marks, &SizeMark::hasPassed);
  return found == marks.end() ? nullptr : &*found;
}

Grade gradeWithout(const Assignment& assignment, MarkKind kind, const std::string& reason) {
  return {"", std::vector(assignment.tests.size(), SizeMark{kind, reason})};
}

void gradeFile(const Assignment& assignment, const std::string& path, const Backends& backends,
               const std::function<void(const Grade&)>& tell) {
  if (const auto refusal = refusalOfFile(assignment, path)) return tell(*refusal);
  Grade grade;
  Scene work;
  try {
    work = workInFile(path, grade.student);
  } catch (const std::exception& error) {
    return tell(gradeWithout(assignment, MarkKind::Broken, messageOf(error)));
  }
  grade.source = joined(work.source, "\n").substr(0, kLongestShownSource);
  // The other cores have other hand-ins.
  for (const SizeTest& test : assignment.tests)
    grade.marks.push_back(markAt(assignment, test, work, backends.modelOnly(), {.threads = 1}));
  tell(grade);

  // The first shown size that fails, or else the first.
  const SizeMark* failure = grade.firstFailure();
  size_t index = failure != nullptr ? static_cast<size_t>(failure - grade.marks.data()) : 0;
  if (assignment.tests[index].isHidden) index = 0;
  if (!grade.marks[index].step) return;
  grade.pictures.push_back(pictureAt(assignment, index, grade.marks[index], work, backends.modelOnly()));
  tell(grade);
}

std::string gradeToLine(const Grade& grade) {
  Json marks = Json::array();
  for (const SizeMark& mark : grade.marks) marks.push_back(Json::array({static_cast<int>(mark.kind), mark.detail}));
  Json pictures = Json::array();
  for (const FeedbackPicture& picture : grade.pictures)
    pictures.push_back(Json::array({picture.test, picture.url, picture.width, picture.alt}));
  return Json::array({grade.student, grade.source, marks, pictures})
      .dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::optional<Grade> gradeFromLine(std::string_view line) try {
  const Json json = Json::parse(line);
  Grade grade{json.at(0).get<std::string>(), {}, json.at(1).get<std::string>()};
  for (const Json& mark : json.at(2))
    grade.marks.push_back({static_cast<MarkKind>(mark.at(0).get<int>()), mark.at(1).get<std::string>()});
  for (const Json& picture : json.at(3)) {
    grade.pictures.push_back({picture.at(0).get<size_t>(), picture.at(1).get<std::string>(),
                              picture.at(2).get<int64_t>(), picture.at(3).get<std::string>()});
  }
  return grade;
} catch (const Json::exception&) {
  return std::nullopt;
}

double pointsAt(const Assignment& assignment, const Grade& grade, size_t test) {
  bool counts = !assignment.tests.back().isHidden;
  for (size_t other = 0; other < grade.marks.size(); ++other)
    counts = counts || (assignment.tests[other].isHidden && grade.marks[other].hasPassed());
  return counts && grade.marks[test].hasPassed() ? assignment.points / static_cast<double>(grade.marks.size()) : 0;
}

double scoreOf(const Assignment& assignment, const Grade& grade) {
  double score = 0;
  for (size_t test = 0; test < grade.marks.size(); ++test) score += pointsAt(assignment, grade, test);
  return std::round(score * 100) / 100;
}

}  // namespace pitchlab
