#pragma once

#include "core/scene/scene.hpp"

namespace pitchlab {

// Puts `steps` in the place of `removed` steps, starting at `at`.
struct Splice {
  size_t at = 0;
  size_t removed = 0;
  std::vector<Step> steps;
};

// Puts `lines` in the place of `removed` lines of the source, starting at line `at`. Lines count from 1.
struct LineEdit {
  int at = 1;
  int removed = 0;
  std::vector<std::string> lines;
};

// The edits count the lines as they were, in rising order.
std::vector<std::string> editedLines(const std::vector<std::string>& source, const std::vector<LineEdit>& edits);

// An edit that is on offer, such as a finding's fix. Its splices count the steps as they were, in rising order.
struct Change {
  std::string label;
  std::vector<Splice> splices;
  // In a scene, these come on top of the splices. For a recorded program they are the whole change, as edits of its
  // files, and are empty if it cannot be written that way.
  std::vector<LineEdit> edits = {};

  // An edited source has to be compiled afterwards. That of a recorded program stays as it is, like its PTX.
  Scene appliedTo(Scene scene) const;
  // Where the steps that stand for `step` lie afterwards: the first, and one past the last.
  std::pair<size_t, size_t> placeOf(size_t step) const;
};

// Keeps the note and the unknown fields of the step that is replaced.
Splice replacing(const Scene& scene, size_t step, std::vector<Step> steps);

}  // namespace pitchlab
