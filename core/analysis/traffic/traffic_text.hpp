#pragma once

#include "core/engine/kernel/shared_arrays.hpp"
#include "core/engine/kernel/traffic/launch_traffic.hpp"
#include "core/engine/run/trace.hpp"

// A launch's traffic in words.
namespace pitchlab {

// "Global loads"
std::string trafficKindText(TrafficKind kind);
// "512 sectors", or wavefronts.
std::string trafficAmountText(TrafficKind kind, int64_t count);
// "8×" or "1.2×"
std::string ratioText(const TrafficCount& count);
// "Global stores: 4096 sectors in 128 requests, 8× the ideal of 512."
std::string trafficText(TrafficKind kind, const TrafficCount& count);
// "12.3 µs"
std::string durationText(float milliseconds);

// Tells what the addresses of a launch's requests lead to.
class RequestPlaces {
 public:
  // The step must be a launch with a kernel. The trace must outlive this.
  RequestPlaces(const Trace& trace, size_t step);

  const Trace& trace() const { return trace_; }
  const Launch& launch() const { return launch_; }
  const SharedLayout& layout() const { return layout_; }

  // Of the buffer, the variable or the shared array.
  std::string objectAt(uint64_t address) const;
  // "tile[3][5]" or "d_in[70]"
  std::string cellAt(uint64_t address, int size) const;
  // "tile[0][0], tile[1][0] … tile[31][0]"
  std::string cellsOf(const WarpRequest& request) const;
  bool isInside(uint64_t address, int size) const;
  // Null for an address of global memory.
  const SharedArray* arrayAt(uint64_t address) const;
  // Empty unless it leads to one.
  std::optional<BufferId> bufferAt(uint64_t address) const;
  // From the start of what it leads to.
  static Bytes offsetOf(uint64_t address);

 private:
  const Trace& trace_;
  const Launch& launch_;
  SharedLayout layout_;
  std::vector<SharedArray> arrays_;
};

}  // namespace pitchlab
