#include "app/lesson/saved_work.hpp"

#include <algorithm>

#include "core/scene/json_parser.hpp"
#include "core/scene/scene_file.hpp"

namespace pitchlab {
namespace {

constexpr std::string_view kWorkField = "lessonWork";

bool isOfKeptLesson(const UnknownField& field) { return field.key == kLessonField || field.key == kWorkField; }

Scene withoutKeptLesson(Scene scene) {
  std::erase_if(scene.unknown, isOfKeptLesson);
  return scene;
}

void copyLessonField(const Scene& from, Scene& to) {
  std::ranges::copy_if(from.unknown, std::back_inserter(to.unknown),
                       [](const UnknownField& field) { return field.key == kLessonField; });
}

// Null unless it has the expected form.
Json workFieldOf(const Scene& scene) {
  const auto field = std::ranges::find(scene.unknown, kWorkField, &UnknownField::key);
  Json json = field != scene.unknown.end() ? Json::parse(field->json) : Json();
  const bool isOurs = json.contains("scene") && json.contains("page") && json["page"].is_number_unsigned();
  return isOurs ? std::move(json) : Json();
}

}  // namespace

Scene withLessonKept(Scene work, const Scene& lesson, size_t page) {
  work = withoutKeptLesson(std::move(work));
  const Json json{{"page", page + 1}, {"scene", Json::parse(sceneToJson(withoutKeptLesson(lesson)))}};
  copyLessonField(lesson, work);
  work.unknown.push_back({"", std::string(kWorkField), json.dump()});
  return work;
}

Scene lessonSceneOf(const Scene& scene) {
  const Json json = workFieldOf(scene);
  if (json.is_null()) return scene;
  auto own = parseScene(json["scene"].dump());
  if (!own) return scene;
  copyLessonField(scene, *own);
  return *own;
}

std::optional<SavedWork> savedWorkIn(const Scene& scene) {
  const Json json = workFieldOf(scene);
  if (json.is_null()) return std::nullopt;
  return SavedWork{withoutKeptLesson(scene), std::max<size_t>(json["page"].get<size_t>(), 1) - 1};
}

}  // namespace pitchlab
