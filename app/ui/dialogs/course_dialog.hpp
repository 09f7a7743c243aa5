#pragma once

#include "app/ui/dialogs/file_dialog.hpp"
#include "app/ui/shell/settings.hpp"

namespace pitchlab {

using StartLesson = std::function<void(const std::string& id, bool presents)>;
// Without an id, it asks for a file.
using EditLesson = std::function<void(const std::string& id)>;

// Shows the lessons with the learner's progress, and the teacher's playlist. `make` is for a teacher who wants to make
// a lesson.
void showCourse(Settings& settings, FileDialog& fileDialog, const StartLesson& start, const EditLesson& edit,
                const std::function<void()>& make);

std::vector<std::string> playlistIn(const Settings& settings);

}  // namespace pitchlab
