#include "app/lesson/course.hpp"

#include "app/lesson/saved_work.hpp"
#include "core/base/assets.hpp"
#include "core/formats/scene_loading.hpp"
#include "core/scene/json_parser.hpp"
#include "core/scene/scene_file.hpp"

namespace pitchlab {
namespace {

Json partOfCourse(const char* key) { return Json::parse(embeddedFile("assets/course.json"))[key]; }

std::vector<CourseWeek> readWeeks() {
  std::vector<CourseWeek> weeks;
  for (const Json& json : partOfCourse("weeks")) {
    CourseWeek& week = weeks.emplace_back(LessonText(), json.at("lessons").get<std::vector<std::string>>());
    for (size_t index = 0; index < kLanguageCodes.size(); ++index)
      week.title.versions.at(index) = json.at("title").at(kLanguageCodes.at(index)).get<std::string>();
  }
  return weeks;
}

std::vector<std::string> idsOfAllWeeks() {
  std::vector<std::string> ids;
  for (const CourseWeek& week : courseWeeks()) ids.insert(ids.end(), week.ids.begin(), week.ids.end());
  return ids;
}

}  // namespace

const std::vector<CourseWeek>& courseWeeks() {
  static const std::vector<CourseWeek> weeks = readWeeks();
  return weeks;
}

const std::vector<std::string>& courseIds() {
  static const std::vector<std::string> ids = idsOfAllWeeks();
  return ids;
}

const std::vector<std::string>& shippedPlaylist() {
  static const std::vector<std::string> ids = partOfCourse("playlist");
  return ids;
}

bool isShippedLesson(std::string_view id) { return id == kTourId || std::ranges::count(courseIds(), id) > 0; }

Result<Scene> loadSceneOfLesson(const std::string& id) {
  const auto scene =
      isShippedLesson(id) ? parseScene(embeddedFile("assets/lessons/" + id + ".json")) : readSceneFile(id);
  return scene ? Result(lessonSceneOf(*scene)) : scene;
}

Result<Lesson> loadLesson(const std::string& id) {
  const auto scene = loadSceneOfLesson(id);
  auto lesson = scene ? readLesson(*scene) : Failure{scene.error()};
  return lesson ? std::move(lesson) : Failure{tr("place.field", withoutControlCharacters(id), lesson.error())};
}

}  // namespace pitchlab
