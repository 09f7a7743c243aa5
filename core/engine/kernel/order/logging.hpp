#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <map>

// To say who races with whom takes a stamp for each cell, and blocks that run in turn. Most launches have no race, and
// far less proves that. So a large launch starts with the least logging, on all cores. An access that this cannot vouch
// for ends the attempt, and the launch starts again with more for that one object. Whatever is reported of a race comes
// from full logging, so it is the same however the blocks were spread over the cores.
namespace pitchlab {

enum class Logging : uint8_t {
  // Global memory: two bits for each cell, which any number of threads may read, or else one may write once.
  // Shared memory: between two barriers an array is only read, only stored to, or only updated in one way.
  Light,
  // Global memory: stamps within each block, and the bits between blocks.
  PerBlock,
  Full,
};

// How one attempt at a launch is made.
struct LoggingPlan {
  // Every object has full logging.
  bool isExact = false;
  // One worker runs the blocks, in their order.
  bool isInOrder = false;
  // So has each global object that is written. Once one needs it, others are likely to.
  bool logsWritesFully = false;
  // By MemoryObject::id.
  std::map<size_t, Logging> raised = {};

  static LoggingPlan exact() { return {true, true, true}; }
  Logging of(size_t object) const {
    if (isExact) return Logging::Full;
    const auto found = raised.find(object);
    return found == raised.end() ? Logging::Light : found->second;
  }
};

// Ends an attempt. The next one follows this plan.
class NeedsCloserLook : public std::exception {
 public:
  explicit NeedsCloserLook(LoggingPlan next) : plan(std::move(next)) {}
  LoggingPlan plan;
};

}  // namespace pitchlab
