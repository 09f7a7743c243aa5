#pragma once

#include "app/ui/panels/lesson/lesson_pictures.hpp"
#include "app/ui/shell/badge.hpp"
#include "app/ui/shell/lesson_player.hpp"
#include "app/ui/widgets/scene_editor.hpp"

namespace pitchlab {

// The narration and its controls, above the picture. Without a lesson it has the step's note, for a presenter.
class LessonBar {
 public:
  enum class Request : uint8_t { None, Back, Next, Close, Present, Hide, Edit, Race };
  struct Situation {
    LessonPlayer* player = nullptr;
    std::shared_ptr<const Subject> subject;
    // Only while presenting, when the top bar is gone.
    std::optional<Badge> badge;
    bool isHidden = false;
    bool hidesResults = false;
    bool hasNextLesson = false;
    // Without a compiler, a challenge offers edits of the source to choose from.
    bool canCompile = true;
  };

  // At the top of `room`, whose top it then moves down.
  Request draw(SceneEditor& editor, const Snapshot& open, const Situation& now, Box& room);

 private:
  std::vector<Paragraph> paragraphsOf(const Snapshot& open, const Situation& now);

  // Counting cells takes time, so a text's phrases are worked out once for each subject.
  std::string text_;
  std::weak_ptr<const Subject> subject_;
  std::vector<Phrase> phrases_;
};

}  // namespace pitchlab
