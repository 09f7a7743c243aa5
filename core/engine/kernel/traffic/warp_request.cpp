#include "core/engine/kernel/traffic/warp_request.hpp"

#include <algorithm>

#include "core/engine/ptx/addresses.hpp"
#include "core/engine/ptx/machine/machine_accesses.hpp"

namespace pitchlab {
namespace {

using ptx::LaneMask;

constexpr int kBankRowBytes = kBanks * kBankBytes;

// The distinct values among those of a warp, in up to 32 lists.
class DistinctValues {
 public:
  // Gives the list's length if the value is new to it, and else 0.
  int add(size_t list, uint64_t value) {
    for (size_t at = heads_[list]; at != 0; at = next_[at]) {
      if (values_[at] == value) return 0;
    }
    values_[++count_] = value;
    next_[count_] = std::exchange(heads_[list], static_cast<uint8_t>(count_));
    return ++lengths_[list];
  }
  int count() const { return static_cast<int>(count_); }

 private:
  ptx::Lanes<uint8_t> heads_{};
  ptx::Lanes<uint8_t> lengths_{};
  // From index 1 on, as far as they are used.
  std::array<uint8_t, ptx::kWarpSize + 1> next_;
  std::array<uint64_t, ptx::kWarpSize + 1> values_;
  size_t count_ = 0;
};

int sectorsOf(const WarpRequest& request) {
  DistinctValues sectors;
  uint64_t last = ~uint64_t{0};
  ptx::forEachLane(request.lanes, [&](size_t lane) {
    const uint64_t sector = request.addresses[lane] / kSectorBytes;
    // The product spreads any stride over the lists.
    if (std::exchange(last, sector) != sector) sectors.add(sector * 0x9E3779B97F4A7C15U >> 59U, sector);
  });
  return sectors.count();
}

int wavefrontsOf(const WarpRequest& request, const SharedLayout& layout) {
  // A wide value takes neighbouring banks, which count as one here.
  const int unitBits = std::countr_zero(static_cast<unsigned>(std::max(request.size, kBankBytes)));
  const size_t lastBank = (size_t{kBankRowBytes} >> unitBits) - 1;
  const size_t together = lanesServedTogether(request);
  int wavefronts = 0;
  for (size_t first = 0; first < ptx::kWarpSize; first += together) {
    DistinctValues words;
    int deepest = 0;
    ptx::forEachLane(request.lanes & ptx::kAllLanes >> (ptx::kWarpSize - together) << first, [&](size_t lane) {
      const uint64_t word = layout.inBanks(request.addresses[lane]) >> unitBits;
      deepest = std::max(deepest, words.add(word & lastBank, word));
    });
    wavefronts += deepest;
  }
  return wavefronts;
}

// Whether each lane has the address of lane ^ apart, as far as both are active.
bool goesInPairs(const WarpRequest& request, size_t apart) {
  bool areEqual = true;
  ptx::forEachLane(request.lanes, [&](size_t lane) {
    areEqual &=
        !ptx::hasLane(request.lanes, lane ^ apart) || request.addresses[lane] == request.addresses[lane ^ apart];
  });
  return areEqual;
}

}  // namespace

std::string_view nameOf(TrafficKind kind) {
  constexpr std::array<std::string_view, 4> kNames{"globalLoad", "globalStore", "sharedLoad", "sharedStore"};
  return kNames.at(static_cast<size_t>(kind));
}

// Segment 0 is the dynamic array, and the others follow in the order of their variables.
SharedLayout::SharedLayout(const ptx::Program& program, size_t kernel) : shifts_(1) {
  std::map<size_t, int64_t> starts = ptx::sharedStartsOf(program, kernel);
  for (const size_t index : program.sharedVariablesOf(kernel)) {
    uint8_t& shift = program.variables[index].isExtern ? shifts_.front() : shifts_.emplace_back();
    shift = static_cast<uint8_t>(starts[index] % kBankRowBytes);
  }
}

uint64_t SharedLayout::inBanks(uint64_t address) const {
  const size_t segment = ptx::SharedSegments::segmentOf(address);
  return address + (segment < shifts_.size() ? shifts_[segment] : 0);
}

size_t lanesServedTogether(const WarpRequest& request) {
  if (request.size <= kBankBytes) return ptx::kWarpSize;
  const bool isDoubled =
      request.kind == TrafficKind::SharedLoad && (goesInPairs(request, 1) || goesInPairs(request, 2));
  return static_cast<size_t>(kBankRowBytes / request.size) * (isDoubled ? 2 : 1);
}

RequestCost costOf(const WarpRequest& request, const SharedLayout& layout) {
  const int bytes = std::popcount(request.lanes) * request.size;
  if (!isShared(request.kind)) {
    const int count = sectorsOf(request);
    return {count, std::min(count, (bytes + kSectorBytes - 1) / kSectorBytes)};
  }
  const int count = wavefrontsOf(request, layout);
  return {count, std::min(count, (bytes + kBankRowBytes - 1) / kBankRowBytes)};
}

}  // namespace pitchlab
