#pragma once

#include "app/lesson/lesson.hpp"

// A lesson's id is the name of a shipped one, such as "04-pitch", or the absolute path of a file.
namespace pitchlab {

inline constexpr std::string_view kTourId = "tour";

struct CourseWeek {
  LessonText title;
  std::vector<std::string> ids;
};

const std::vector<CourseWeek>& courseWeeks();
// In the order of the weeks, without the tour.
const std::vector<std::string>& courseIds();
const std::vector<std::string>& shippedPlaylist();
bool isShippedLesson(std::string_view id);
// With its `lesson` field, which may have faults.
Result<Scene> loadSceneOfLesson(const std::string& id);
Result<Lesson> loadLesson(const std::string& id);

}  // namespace pitchlab
