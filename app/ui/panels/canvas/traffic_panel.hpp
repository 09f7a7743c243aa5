#pragma once

#include "app/view/traffic/traffic_board.hpp"

namespace pitchlab {

// The picture of a launch's traffic in the window, and the bar below it that puts other launches beside this one.
class TrafficPanel {
 public:
  static void drawBoard(const Subject& subject, TrafficView& view, const Box& box);
  void drawBar(const Subject& subject, TrafficView& view);

 private:
  struct Candidate {
    size_t step = 0;
    std::string label;
  };

  void findCandidates(const Subject& subject);

  std::vector<Candidate> candidates_;
  std::weak_ptr<const Diagnosis> candidatesOf_;
};

}  // namespace pitchlab
