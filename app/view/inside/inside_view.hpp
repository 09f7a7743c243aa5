#pragma once

#include "app/view/camera.hpp"
#include "core/engine/kernel/block_detail.hpp"

namespace pitchlab {

struct BlockSteps;
struct ToldTrail;

// How the user looks inside the block of the thread in focus: its shared arrays, and the moment that they show.
struct InsideView {
  // "Why is this value here?"
  struct Question {
    EventPlace cell;
    // The cell as it was then. Without one, at the block's end.
    std::optional<size_t> moment = {};
    bool operator==(const Question&) const = default;
  };

  // The lanes, the variables and the trail stand on the stage, for want of a sidebar.
  bool hasColumn = false;
  // Set while the user steps. The block may have fewer moments, and then shows its end.
  std::optional<size_t> moment = {};
  std::optional<Question> question = {};
  // Stepping is to go to the write of the question's cell, as soon as that is known.
  bool goesToAnswer = false;
  // For all shared arrays together.
  Camera camera;
  // These are null until the block has been run again. The trail answers the question.
  std::shared_ptr<const BlockSteps> block;
  std::shared_ptr<const ToldTrail> trail;

  bool isStepping() const { return moment.has_value(); }
  // Whether `block` is there and has a moment to show, and which that is.
  bool hasMoment() const;
  size_t shownMoment() const;
  // The line that the block has just run. 0 unless the user steps.
  int line() const;
  // Starts stepping, at the write of that cell.
  void ask(EventPlace cell) {
    question = {cell};
    moment = moment.value_or(0);
    goesToAnswer = true;
  }
};

}  // namespace pitchlab
