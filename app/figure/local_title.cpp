#include "app/figure/local_title.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "core/scene/json_parser.hpp"
#include "core/scene/scene_file.hpp"

namespace pitchlab {
namespace {

constexpr std::string_view kTranslatedTitle = "translatedTitle";

// Null if the scene lacks it.
Json fieldOfScene(const Scene& scene, std::string_view key) {
  const auto field = std::ranges::find(scene.unknown, key, &UnknownField::key);
  return field == scene.unknown.end() ? Json() : Json::parse(field->json, nullptr, false);
}

// An object with a text for each language but English. Other programs may have put anything in these fields.
Json translatedTitlesOf(const Scene& scene) {
  Json given = fieldOfScene(scene, kTranslatedTitle);
  if (given.is_null()) {
    const Json lesson = fieldOfScene(scene, kLessonField);
    if (lesson.contains("title")) given = lesson["title"];
  }
  Json titles = Json::object();
  for (const std::string_view code : kLanguageCodes) {
    if (code == codeOf(Language::English) || !given.contains(code) || !given[code].is_string()) continue;
    // A lesson's title marks code.
    std::string title = given[code];
    std::erase(title, '`');
    if (!title.empty()) titles[code] = title;
  }
  return titles;
}

}  // namespace

std::string localTitleOf(const Scene& scene) {
  if (language() == Language::English) return scene.title;
  return translatedTitlesOf(scene).value(std::string(codeOf(language())), scene.title);
}

Scene withLessonsTitle(Scene scene) {
  const Json titles = translatedTitlesOf(scene);
  if (!titles.empty() && fieldOfScene(scene, kTranslatedTitle).is_null())
    scene.unknown.push_back({"", std::string(kTranslatedTitle), titles.dump()});
  return scene;
}

}  // namespace pitchlab
