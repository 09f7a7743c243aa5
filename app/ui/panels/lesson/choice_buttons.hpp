#pragma once

#include "app/lesson/lesson.hpp"
#include "app/ui/widgets/scene_editor.hpp"

namespace pitchlab {

// On the line of the last item: a button for each of the challenge's choices, which puts that source in the scene.
void choiceButtons(SceneEditor& editor, const Scene& open, const Challenge& challenge);

}  // namespace pitchlab
