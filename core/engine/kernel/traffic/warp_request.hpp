#pragma once

#include "core/engine/kernel/launch_report.hpp"
#include "core/engine/ptx/lanes.hpp"

// What one load or store of a warp costs. The rules were measured with Nsight Compute on an H100 and an H200.
namespace pitchlab {

namespace ptx {
struct Program;
}

// Global memory moves in sectors. Shared memory has banks, each of which gives one word in a wavefront.
inline constexpr int kSectorBytes = 32;
inline constexpr int kBanks = 32;
inline constexpr int kBankBytes = 4;

enum class TrafficKind : uint8_t { GlobalLoad, GlobalStore, SharedLoad, SharedStore };
inline constexpr std::array kTrafficKinds{TrafficKind::GlobalLoad, TrafficKind::GlobalStore, TrafficKind::SharedLoad,
                                          TrafficKind::SharedStore};

inline bool isShared(TrafficKind kind) { return kind >= TrafficKind::SharedLoad; }
// "globalLoad", as the JSON result has it.
std::string_view nameOf(TrafficKind kind);

struct WarpRequest {
  TrafficKind kind = TrafficKind::GlobalLoad;
  // The bytes that each lane moves: 1, 2, 4, 8 or 16.
  int size = 4;
  int line = 0;
  // That of lane 0.
  ThreadId thread;
  ptx::LaneMask lanes = 0;
  // The model's own. A shared one has 32 bits, with its array's segment at the top: see ptx/addresses.hpp.
  ptx::Lanes<uint64_t> addresses{};

  bool operator==(const WarpRequest&) const = default;
};

// In sectors or in wavefronts.
struct RequestCost {
  int count = 0;
  // What the same lanes would need with neighbouring cells, or with no conflict. It is never more than the count.
  int ideal = 0;
};

// The model keeps a kernel's shared arrays apart. This knows where they lie on a GPU, one behind the other.
class SharedLayout {
 public:
  SharedLayout(const ptx::Program& program, size_t kernel);

  // An address that is in the same array as the model's, and in the GPU's bank.
  uint64_t inBanks(uint64_t address) const;

 private:
  // By segment.
  std::vector<uint8_t> shifts_;
};

RequestCost costOf(const WarpRequest& request, const SharedLayout& layout);

// For shared memory: how many neighbouring lanes are served together. Only they can conflict with each other.
size_t lanesServedTogether(const WarpRequest& request);

}  // namespace pitchlab
