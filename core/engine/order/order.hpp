#pragma once

#include "core/engine/order/buffer_touches.hpp"
#include "core/engine/order/lanes.hpp"

// The model carries out every step at once and in turn. A GPU does not, and this says where that makes a difference.
namespace pitchlab {

// A step that needs an earlier one to have finished, although nothing makes it wait.
struct Clash {
  enum class Cause : uint8_t { SameBytes, EventTime, UnflushedOutput };

  Cause cause = Cause::SameBytes;
  size_t earlier = 0;
  size_t later = 0;
  // For SameBytes: the first run of them, and what each step does there.
  Access bytes = {};
  bool earlierWrites = false;
  bool laterWrites = false;
};

// Takes a plan's steps one by one, and finds their clashes. Keeps a reference to the plan, which may still grow.
class ClashFinder {
 public:
  explicit ClashFinder(const Plan& plan) : plan_(plan), lanes_(plan) {}

  // Adds the plan's next step, and gives its clash with the latest step that it has one with.
  std::optional<Clash> addStep(const LaunchReport* report);

  Lanes& lanes() { return lanes_; }
  // Those that are not sure to be done before the next step of all these lanes. Of a long queue, only the latest.
  std::vector<const BufferTouch*> pendingTouchesOn(BufferId id, const std::vector<LaneId>& lanes);
  // The last launch that has printed something for which the current host thread has not waited.
  std::optional<size_t> unflushedLaunch() const;

 private:
  // What the steps of one lane have done to one buffer, in their order. If one is done, so are all before it.
  struct LaneTouches {
    std::vector<BufferTouch> touches;
    // Around all that they read or write, and around all that they write.
    Region touched;
    Region written;
  };

  std::optional<Clash> clashOf(const BufferTouch& touch);
  std::optional<Clash> clashOfCall(size_t step) const;
  void remember(BufferTouch touch);

  const Plan& plan_;
  Lanes lanes_;
  std::map<BufferId, std::map<LaneId, LaneTouches>> touches_;
  std::vector<size_t> printingLaunches_;
};

struct Order {
  std::vector<Lane> lanes;
  // The plan's.
  std::vector<NamedHandle> streams;
  // By step.
  std::vector<Placement> steps;
  // At most one for each later step, in their order.
  std::vector<Clash> clashes;
};

// Empty if no step names a stream, since each then waits for all that it needs.
Order orderOf(const Plan& plan, const LaunchReports& launches);

}  // namespace pitchlab
