#pragma once

#include "core/backends/recorder/session.hpp"

namespace pitchlab {

// A host function runs only when its stream has come to it. So a thread that it starts or wakes comes after that
// stream's work too, although the model runs the function on the thread that queued it, which does not.
class FunctionFollowers {
 public:
  explicit FunctionFollowers(Session& session) : session_(session) {}

  // The last step has queued the function. The reports are those of the call and of the function's return.
  void beginFunction(const protocol::Report& call);
  void endFunction(const protocol::Report& end);
  // Adds a wait for the stream of each function that the reporting thread has newly heard from.
  void follow(const protocol::Report& report, int line);

 private:
  struct Run {
    // How many reports its thread had made by its start and by its end.
    uint32_t first = 0;
    uint32_t last = UINT32_MAX;
    StreamId stream = 0;
    std::set<uint32_t> followers = {};
  };

  Session& session_;
  // By thread, in their order.
  std::map<uint32_t, std::vector<Run>> runs_;
};

}  // namespace pitchlab
