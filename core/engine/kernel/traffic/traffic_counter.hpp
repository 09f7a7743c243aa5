#pragma once

#include "core/engine/kernel/threads/warp.hpp"
#include "core/engine/kernel/traffic/launch_traffic.hpp"

namespace pitchlab {

// Counts the sectors and wavefronts of one worker's loads and stores. It is no AccessCheck, since it must see a warp's
// request whole, wherever its lanes go, and also the loads that UsualLoad does.
//
// An access in a kernel nearly always has the same shape, by which its lanes lie apart. So each keeps the shapes that
// it last had, and what they cost.
class TrafficCounter {
 public:
  TrafficCounter(const ptx::Program& program, size_t kernel) : layout_(program, kernel) {}

  // For an instruction with machine accesses, before it is carried out.
  void count(const WarpInstruction& issued, int64_t block);
  void addTo(LaunchTraffic& traffic) const;

 private:
  // Zeros until it has been worked out.
  struct Cost {
    uint8_t count = 0;
    uint8_t ideal = 0;
  };

  struct Shape {
    // The upper bits of the first lane's address, which say what it points to.
    uint64_t object = ~uint64_t{0};
    LaneMask lanes = 0;
    // By where in a sector the first lane is.
    std::array<Cost, kSectorBytes> costs;
    ptx::Lanes<uint32_t> narrow{};
    ptx::Lanes<uint64_t> wide{};
  };

  // Of one machine access.
  struct Tally {
    TrafficCount total;
    // How many requests in a row had a new shape.
    uint32_t misses = 0;
    int worstRank = -1;
    Shape ofWholeWarp;
    // By how often the warp has been halved, since a reduction goes through all of those in each block.
    std::vector<Shape> ofParts;
    WarpRequest worst;

    Shape& shapeFor(LaneMask lanes);
  };

  template <class Address>
  static Cost& costOfShape(Tally& tally, Shape& shape, ptx::Lanes<Address>& apart, const ptx::Lanes<Address>& addresses,
                           const WarpInstruction& issued);
  Cost costFor(Tally& tally, const WarpInstruction& issued, const ptx::MachineAccess& access, int64_t block);
  Cost workOut(Tally& tally, const WarpInstruction& issued, const ptx::MachineAccess& access, int64_t block);

  SharedLayout layout_;
  std::map<const ptx::Routine*, std::vector<Tally>> tallies_;
  // The entry that was last used.
  const ptx::Routine* routine_ = nullptr;
  Tally* ofRoutine_ = nullptr;
  // Kept, so that it need not be cleared each time.
  WarpRequest request_;
};

}  // namespace pitchlab
