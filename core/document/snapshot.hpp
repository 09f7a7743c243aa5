#pragma once

#include <optional>

#include "core/analysis/subject/subject.hpp"
#include "core/edit/bench.hpp"

namespace pitchlab {

// While a classic mistake is being tried, the user can switch between the scene with it and the scene without.
enum class MistakeState : uint8_t { NotTried, ShowsMistake, ShowsRight };

// The open scene at one moment, which is what panels draw from. It never changes, so a panel can go on reading it
// after making an edit.
struct Snapshot {
  Scene scene;
  Plan plan;
  // Set if the scene is one copy or one texture, which the sidebar can rebuild from a few choices.
  std::optional<Bench> bench;
  // The step on show. Meaningless if the scene has none.
  size_t step = 0;
  RowsOfStep rows;
  MistakeState mistake = MistakeState::NotTried;
  std::vector<FoldedRounds> folds = foldsOf(scene);
  // The last diagnosis that was compared with the scene, and whether it is the scene's. A long scene takes too long to
  // compare in every frame.
  mutable std::pair<std::weak_ptr<const Diagnosis>, bool> compared = {};

  bool hasSteps() const { return !scene.steps.empty(); }
  // Whether the step on show is a call of that family.
  bool isAt(Family family) const { return hasSteps() && scene.steps[step].call->family == family; }

  // The scene with another text in one field of a step. The field is a path or a Slot.
  template <class Field>
  Scene sceneWith(size_t index, const Field& field, const std::string& text) const {
    Scene edited = scene;
    edited.steps[index].set(field, text);
    return edited;
  }

  // The editor's draft never runs, so typing starts no run.
  Scene sceneWithoutDraft() const {
    Scene runnable = scene;
    runnable.sourceDraft.reset();
    return runnable;
  }

  // False while a run is catching up with an edit. No edit may start from such a subject.
  bool isShownBy(const Subject& subject) const {
    if (subject.trace().isPreview || subject.request.step != step) return false;
    if (compared.first.lock() != subject.diagnosis)
      compared = {subject.diagnosis, subject.request.scene == sceneWithoutDraft()};
    return compared.second;
  }
};

}  // namespace pitchlab
