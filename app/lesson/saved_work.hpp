#pragma once

#include <optional>

#include "core/scene/scene.hpp"

// What Save writes while a lesson is open: the learner's scene, so that commands run what was on show, with the
// `lesson` field as it was. The scene that the lesson's pages are made from moves into the field `lessonWork`.
namespace pitchlab {

// `lesson` is the scene that has the `lesson` field, and `page` counts from 0.
Scene withLessonKept(Scene work, const Scene& lesson, size_t page);

// The lesson as its author saved it. Any other scene is given back as it is.
Scene lessonSceneOf(const Scene& scene);

struct SavedWork {
  Scene scene;
  size_t page = 0;
};
std::optional<SavedWork> savedWorkIn(const Scene& scene);

}  // namespace pitchlab
