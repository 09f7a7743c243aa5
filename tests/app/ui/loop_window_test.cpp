#include "tests/app/ui/window_driver.hpp"

namespace pitchlab {
namespace {

class LoopWindow : public WindowTest {};

TEST_F(LoopWindow, TheMiddleRoundsAreOneRowUntilItIsUnfolded) {
  open();
  std::string steps = "{'call': 'cudaMalloc', 'name': 'd', 'type': 'int', 'size': 64}";
  for (int round = 0; round < 100; ++round) steps += ", {'call': 'cudaMemset', 'devPtr': 'd', 'value': 1, 'count': 64}";
  workspace().startWith(sceneOf(steps));
  settle();
  EXPECT_TRUE(shows("step/2"));
  EXPECT_FALSE(shows("step/3"));
  EXPECT_TRUE(shows("step/101"));

  // The step on show is never hidden.
  press(ImGuiKey_LeftArrow);
  EXPECT_TRUE(shows("step/100"));
  EXPECT_FALSE(shows("step/99"));

  click("fold/3");
  click("step/3");
  EXPECT_EQ(subject().request.step, 2);
  EXPECT_TRUE(shows("step/4"));
  click("fold/3");
  EXPECT_FALSE(shows("step/4"));
}

}  // namespace
}  // namespace pitchlab
