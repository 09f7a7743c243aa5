#pragma once

#include <set>

#include "core/backends/recorder/session.hpp"

namespace pitchlab {

// Has the program report when its host code touches pinned or managed bytes that a stream may still be using, and
// makes a step of such an access. All other accesses cost no report.
class AccessWatch {
 public:
  explicit AccessWatch(Session& session) : session_(session) {}

  // Tells the program which bytes those are now. It keeps the other guards too.
  void update(std::vector<protocol::Guard> others = {});
  // False for an access that only one of the other guards has reported.
  bool isGuarding(const protocol::Report& report) const;
  void answer(const protocol::Report& report, int line);

  // Until the end, the thread runs a host function, whose accesses are work of the last step's stream. Its first read
  // and write of each buffer become steps too, since later work could clash with them.
  void beginHostFunction(uint32_t thread);
  void endHostFunction(uint32_t thread);
  bool isInHostFunction(uint32_t thread) const { return functions_.contains(thread); }

 private:
  struct HostFunction {
    size_t step = 0;
    // The buffers that it has read, and those that it has written.
    std::set<std::pair<BufferId, bool>> touched = {};
  };

  bool isPending(const BufferTouch& touch, LaneId lane);
  void addGuardsOf(BufferId id, const std::map<uint32_t, LaneId>& lanes, std::vector<protocol::Guard>& guards);
  std::map<uint32_t, LaneId> lanesOfThreads();

  Session& session_;
  std::vector<protocol::Guard> guards_;
  // By thread.
  std::map<uint32_t, HostFunction> functions_;
  // The steps, each with a buffer, that an access has clashed with. One finding for each is enough.
  std::set<std::pair<size_t, BufferId>> reported_;
};

}  // namespace pitchlab
