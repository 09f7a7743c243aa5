#pragma once

#include "core/scene/scene.hpp"

namespace pitchlab {

// The scene's title in this thread's language: from its `translatedTitle`, or else from its lesson's title. It is the
// plain title if neither has that language, and in English.
std::string localTitleOf(const Scene& scene);

// Keeps the translations of the lesson's title in `translatedTitle`, for a scene that is about to lose its lesson.
Scene withLessonsTitle(Scene scene);

}  // namespace pitchlab
