#include "app/lesson/part_check.hpp"

#include "app/lesson/check.hpp"

namespace pitchlab {
namespace {

// The part's own place is known, and its number here is not the true one.
std::string withoutPartsPlace(std::string fault) {
  for (const std::string& place : {std::string(kLessonField), tr("lesson.page_number", 1), std::string("challenge")}) {
    if (const std::string start = tr("place.field", place, ""); fault.starts_with(start)) fault.erase(0, start.size());
  }
  return fault;
}

}  // namespace

PartCheck checkPart(const LessonSource& source, size_t index, const Backends& backends, const std::stop_token& stop) {
  const auto read = readLesson(LessonSource{source.scene, source.onlyPart(index)}.toScene());
  if (!read) return {{withoutPartsPlace(read.error())}, {}};
  Lesson lesson = withCompiledScenes(*read, *backends.compiler, stop);
  if (source.isChallenge(index)) lesson.pages.clear();
  PartCheck check{{}, slidesOf(lesson)};
  if (index == 0 && (lesson.title.isEmpty() || lesson.question.isEmpty()))
    check.faults.push_back(tr("author.needs_title"));
  if (check.slides.front().text.isEmpty()) check.faults.push_back(tr("authoring.no_text"));
  for (const std::string& fault : faultsOf(lesson, false, backends.modelOnly())) {
    // Each language may state the same wrong number.
    const std::string own = withoutPartsPlace(fault);
    if (std::ranges::count(check.faults, own) == 0) check.faults.push_back(own);
  }
  return check;
}

}  // namespace pitchlab
