#pragma once

#include "app/figure/figure_spec.hpp"

namespace pitchlab {

// A callout whose target has been found.
struct PlacedCallout {
  int number = 0;
  std::string text;
  std::optional<ByteAddress> cell;
  std::optional<Slot> argument;
};

// One step that has been run, with the view and the callouts that a figure wants of it. A figure has one of these, or
// two side by side.
struct ShownStep {
  std::shared_ptr<const Subject> subject;
  View view;
  // Above one of two.
  std::string heading = {};
  std::optional<ByteAddress> hovered = {};
  std::optional<EventPlace> hoveredShared = {};
  std::vector<PlacedCallout> callouts = {};

  // Whether the step has an error or a warning.
  bool isWrong() const;
};

// From "dst[1][2]", "volume[0][1][2]" or "flat[7]". Throws InputError unless the cell is in a pane of the subject.
ByteAddress cellNamed(const Subject& subject, std::string_view name);

}  // namespace pitchlab
