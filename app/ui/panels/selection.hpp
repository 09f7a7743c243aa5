#pragma once

#include <array>
#include <optional>
#include <string>

#include "app/view/stage.hpp"

namespace pitchlab {

// A cell whose history is on show, as of a step.
struct Inspection {
  ByteAddress cell;
  size_t step = 0;
  bool operator==(const Inspection&) const = default;
};

// What the user has chosen to look at, besides the step. Panels change it directly, since none of it is saved or
// undone.
struct Selection {
  // These go into the SubjectRequest, which describes them.
  std::optional<Coordinate> probe;
  bool showsAllAddressModes = false;
  std::optional<int64_t> rowsDone;
  std::optional<std::array<std::string, 2>> sideBySide;
  std::optional<Expectation> expectation;
  std::optional<ValueRange> colourRange;

  std::optional<Inspection> inspection;
  // Whether the map of buffers takes the place of the line of memory. Empty leaves that to the scene.
  std::optional<bool> showsMap;
  // A lesson's wish for the code's column, until the code's area has taken it.
  std::optional<bool> wantsCodeColumn;

  // Puts a buffer on one side, and keeps what the subject shows on the other.
  void compare(const Subject& subject, size_t side, const std::string& name, View& view) {
    std::array<std::string, 2> names = subject.namesOnShow();
    const std::string replaced = std::exchange(names.at(side), name);
    if (names.at(1 - side).empty()) names.at(1 - side) = replaced.empty() ? name : replaced;
    sideBySide = names;
    view.cameras = {};
  }
};

}  // namespace pitchlab
