#pragma once

#include <set>

#include "core/backends/recorder/reference/evidence.hpp"
#include "core/backends/recorder/session.hpp"

namespace pitchlab {

// Finds the host arrays that may say what a program's results were meant to be. No CUDA call is ever given them, so it
// looks through the program's variables when host code reads the first or the last number of a result, which is when a
// check has its reference ready, and again before memory is freed. The number of looks and the bytes kept are limited.
class ReferenceSearch {
 public:
  explicit ReferenceSearch(Session& session) : session_(session) {}

  // Takes in the steps that have been added since the last time, by that thread.
  void followSteps(uint32_t thread);
  // Where the program is to report its reads.
  std::vector<protocol::Guard> guards() const;
  // Gives whether the access was to a result.
  bool noteAccess(CallStack& stack, const protocol::Report& report);
  void lookBeforeEnd(CallStack& stack);

  // Gives each reference to the step that delivered its result. The scene is the finished one.
  void addTo(Scene& scene);

 private:
  // What a kernel has computed, in memory that host code can read.
  struct Delivery {
    size_t step = 0;
    Scalar scalar = Scalar::Float;
    Address address = 0;
    Bytes size;
    uint32_t thread = 0;
    int reads = 0;
    int looksBeforeEnd = 0;
  };
  struct Candidate {
    BufferId result = 0;
    size_t step = 0;
    Address address = 0;
    Evidence evidence = Evidence::None;
    Distance distance = Distance::Close;
    HostReference reference = {};
  };

  void deliver(BufferId id, size_t step, uint32_t thread);
  void look(BufferId id, const std::vector<HostArray>& arrays, Tokens code);
  bool isKnownToCuda(const HostArray& array) const;
  bool isAsDelivered(BufferId id);
  std::shared_ptr<const std::vector<uint8_t>> bytesOf(const HostArray& array);

  Session& session_;
  size_t stepsFollowed_ = 0;
  // The buffers that hold what kernels have computed.
  std::set<BufferId> computed_;
  std::map<BufferId, Delivery> deliveries_;
  std::vector<Candidate> candidates_;
  std::map<int, int> looksByLine_;
  int reports_ = 0;
  Bytes bytesRead_;
};

}  // namespace pitchlab
