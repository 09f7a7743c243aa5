#pragma once

#include "app/lesson/lesson_source.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace pitchlab {

// The form of one page or of the challenge. It has controls for the step, the texts and the prediction, and shows all
// other fields as JSON.
class PartForm {
 public:
  // Edits the texts in that language.
  void draw(Json& part, bool isChallenge, const Scene& scene, Language textLanguage);
  // Why the JSON that has been typed is not in the part yet. Empty if it is.
  const std::string& problem() const { return problem_; }

 private:
  void drawOtherFields(Json& part);

  std::string typed_;
  // The part's other fields when `typed_` last agreed with them.
  std::string agreed_;
  std::string problem_;
};

// One line for one language of the text under that key.
void lessonTextRow(const Control& control, Json& owner, const char* key, Language textLanguage, float width);

}  // namespace pitchlab
