#pragma once

#include <map>

#include "core/engine/order/queuing.hpp"
#include "core/engine/order/step_clock.hpp"

namespace pitchlab {

struct Lane {
  // Empty for a host thread. It is never kDefaultStream, which is only a name for another.
  std::optional<StreamId> stream;
  // Of a host thread, and of its cudaStreamPerThread.
  int64_t thread = 0;
  // Of a stream. Each device has its own default streams.
  int device = 0;

  auto operator<=>(const Lane&) const = default;
};

// Where one step stands among the lanes.
struct Placement {
  // Where its work is done, and the host thread that made the call.
  LaneId lane = 0;
  LaneId caller = 0;
  // The steps in other streams that it is the first in its lane to wait for.
  std::vector<size_t> waitsFor = {};
  // The call returns only when its work in a stream is done.
  bool holdsUpHost = false;
};

// CUDA's happens-before order between the steps of a plan, which come one by one. Each lane has a clock of what is sure
// to have finished before its next step, and every kind of wait merges one clock into another.
//
// A step is added in two halves. Between them, its lane's clock says what the step itself comes after.
class Lanes {
 public:
  explicit Lanes(const Plan& plan) : plan_(plan) {}

  void beginStep();
  void finishStep();

  const std::vector<Lane>& all() const { return lanes_; }
  // The host thread that makes the calls now.
  LaneId host() const { return host_; }
  // By step.
  const std::vector<Placement>& placements() const { return placements_; }
  // Whether the step's work is sure to be done before the lane's next step.
  bool isDoneBefore(size_t step, LaneId lane) const { return states_[lane].clock.covers(placements_[step].lane, step); }
  // Whether the current host thread is sure that a stream, or an event, has nothing left to wait for.
  bool isStreamDone(StreamId stream);
  bool isEventDone(EventId event) const;
  // The last cudaEventRecord of the event so far.
  std::optional<size_t> recordOf(EventId event) const;

 private:
  struct State {
    StepClock clock;
    // For a stream, the steps in it. For a host thread, the recorded calls that it made.
    std::vector<size_t> steps;
    // For a host thread: its clock after each step that waited, which a thread that joins it later takes over.
    std::map<size_t, StepClock> history;
  };
  struct Record {
    size_t step = 0;
    StepClock clock;
  };

  LaneId laneOf(const Lane& lane);
  LaneId laneOfStream(StreamId stream, int device);
  bool isBlocking(LaneId lane) const;
  StepClock workBefore(LaneId stream) const;
  StepClock workOf(StreamId stream, int device);
  // Without a device, of both.
  StepClock workOfDevice(std::optional<int> device) const;
  void enterThread(const Arguments& arguments, size_t step);
  void waitFor(const StepClock& work);

  const Plan& plan_;
  std::vector<Lane> lanes_{{}, {kLegacyStream}};
  std::map<Lane, LaneId> laneIds_{{lanes_[0], 0}, {lanes_[1], 1}};
  std::vector<State> states_{2};
  std::vector<Placement> placements_;
  std::map<EventId, Record> records_;
  // By device: all work so far in the streams that its legacy stream waits for, and in that stream itself.
  std::array<StepClock, kModelDevices> blockingWork_;
  std::array<StepClock, kModelDevices> legacyWork_;
  // Up to the last step that both devices wait for.
  StepClock jointWork_;
  LaneId host_ = 0;
  // What that thread means by stream 0.
  StreamId defaultStream_ = kLegacyStream;
};

}  // namespace pitchlab
