#include "core/engine/kernel/traffic/warp_request.hpp"

#include <algorithm>
#include <numeric>

#include "core/engine/ptx/addresses.hpp"
#include "core/engine/ptx/machine/machine_accesses.hpp"

namespace pitchlab {
namespace {

using ptx::LaneMask;

constexpr int kBankRowBytes = kBanks * kBankBytes;

// By lane, 1 if it is active and no earlier active lane has its key, and else 0. Keys have 31 bits. Lanes that are
// scattered at random are common, so this has no branch that depends on them.
ptx::Lanes<uint32_t> firstWithEachKey(const ptx::Lanes<uint32_t>& keys, LaneMask lanes) {
  using Octet [[gnu::vector_size(32)]] = uint32_t;
  constexpr size_t kAtOnce = sizeof(Octet) / sizeof(uint32_t);
  constexpr uint32_t kNoKey = ~uint32_t{0};
  std::array<uint32_t, kAtOnce + ptx::kWarpSize> padded{};
  std::fill_n(padded.begin(), kAtOnce, kNoKey);
  for (size_t lane = 0; lane < ptx::kWarpSize; ++lane)
    padded[kAtOnce + lane] = keys[lane] | (ptx::hasLane(lanes, lane) ? 0 : kNoKey);
  ptx::Lanes<uint32_t> isFirst{};
#pragma GCC unroll 4
  for (size_t lane = 0; lane < ptx::kWarpSize; lane += kAtOnce) {
    Octet own;
    std::memcpy(&own, &padded[kAtOnce + lane], sizeof own);
    auto isKnown = own == kNoKey;
#pragma GCC unroll 32
    for (size_t from = 1; from < kAtOnce + lane; ++from) {
      Octet earlier;
      std::memcpy(&earlier, &padded[from], sizeof earlier);
      isKnown |= own == earlier;
    }
    const auto result = ~isKnown & 1;
    std::memcpy(&isFirst[lane], &result, sizeof result);
  }
  return isFirst;
}

int sectorsOf(const WarpRequest& request) {
  // 31 bits tell apart the sectors of 64 GiB, and the product moves the objects far apart within those.
  ptx::Lanes<uint32_t> sectors{};
  for (size_t lane = 0; lane < ptx::kWarpSize; ++lane) {
    const uint64_t address = request.addresses[lane];
    const auto object = static_cast<uint32_t>(ptx::regionOf(address));
    sectors[lane] = (static_cast<uint32_t>(address / kSectorBytes) + object * 0x4F1BBCDDU) & 0x7FFFFFFFU;
  }
  const ptx::Lanes<uint32_t> isFirst = firstWithEachKey(sectors, request.lanes);
  return static_cast<int>(std::accumulate(isFirst.begin(), isFirst.end(), 0U));
}

ptx::Lanes<uint32_t> wordsInBanks(const WarpRequest& request, const SharedLayout& layout, int unitBits) {
  // Nearly always, all lanes are in the array of the first.
  const uint64_t first = request.addresses[ptx::firstLane(request.lanes)];
  const auto shift = static_cast<uint32_t>(layout.inBanks(first) - first);
  ptx::Lanes<uint32_t> words{};
  uint32_t apart = 0;
  for (size_t lane = 0; lane < ptx::kWarpSize; ++lane) {
    const auto address = static_cast<uint32_t>(request.addresses[lane]);
    apart |= (address ^ static_cast<uint32_t>(first)) & (ptx::hasLane(request.lanes, lane) ? ~0U : 0);
    words[lane] = (address + shift) >> unitBits;
  }
  if (apart >> ptx::SharedSegments::kBits == 0) return words;
  for (size_t lane = 0; lane < ptx::kWarpSize; ++lane)
    words[lane] = static_cast<uint32_t>(layout.inBanks(request.addresses[lane])) >> unitBits;
  return words;
}

// The usual case, of a whole warp's 4-byte words within 8 KiB: each bank gets a bit for each row of the banks. Gives 0
// for words that lie further apart.
int depthOfNearWords(const ptx::Lanes<uint32_t>& words, LaneMask lanes) {
  constexpr uint32_t kRows = 64;
  const uint32_t first = words[ptx::firstLane(lanes)];
  ptx::Lanes<uint32_t> active{};
  uint32_t lowest = first;
  uint32_t highest = first;
  for (size_t lane = 0; lane < ptx::kWarpSize; ++lane) {
    active[lane] = ptx::hasLane(lanes, lane) ? words[lane] : first;
    lowest = std::min(lowest, active[lane]);
    highest = std::max(highest, active[lane]);
  }
  if (highest - lowest >= kRows * kBanks) return 0;
  std::array<uint64_t, kBanks> rows{};
#pragma GCC unroll 32
  for (const uint32_t word : active) rows[word % kBanks] |= uint64_t{1} << (word / kBanks % kRows);
  int deepest = 0;
#pragma GCC unroll 32
  for (const uint64_t ofBank : rows) deepest = std::max(deepest, std::popcount(ofBank));
  return deepest;
}

RequestCost wavefrontsOf(const WarpRequest& request, const SharedLayout& layout) {
  // A wide value takes neighbouring banks, which count as one here.
  const int unitBits = std::countr_zero(static_cast<unsigned>(std::max(request.size, kBankBytes)));
  const uint32_t lastBank = (uint32_t{kBankRowBytes} >> unitBits) - 1;
  const ptx::Lanes<uint32_t> words = wordsInBanks(request, layout, unitBits);
  if (const int depth = request.size <= kBankBytes ? depthOfNearWords(words, request.lanes) : 0) return {depth, 1};
  const size_t together = lanesServedTogether(request);
  RequestCost cost;
  for (size_t first = 0; first < ptx::kWarpSize; first += together) {
    const LaneMask lanes = request.lanes & ptx::kAllLanes >> (ptx::kWarpSize - together) << first;
    if (lanes == 0) continue;
    const ptx::Lanes<uint32_t> isFirst = firstWithEachKey(words, lanes);
    std::array<uint8_t, kBanks> depths{};
#pragma GCC unroll 32
    for (size_t lane = 0; lane < ptx::kWarpSize; ++lane)
      depths[words[lane] & lastBank] += static_cast<uint8_t>(isFirst[lane]);
    uint8_t deepest = 0;
    for (const uint8_t depth : depths) deepest = std::max(deepest, depth);
    cost.count += deepest;
    ++cost.ideal;
  }
  return cost;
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

PITCHLAB_WIDE_LOOPS RequestCost costOf(const WarpRequest& request, const SharedLayout& layout) {
  if (isShared(request.kind)) return wavefrontsOf(request, layout);
  const int count = sectorsOf(request);
  return {count, std::min(count, (std::popcount(request.lanes) * request.size + kSectorBytes - 1) / kSectorBytes)};
}

}  // namespace pitchlab
