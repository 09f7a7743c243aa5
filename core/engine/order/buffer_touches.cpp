#include "core/engine/order/buffer_touches.hpp"

#include <algorithm>
#include <ranges>

#include "core/engine/effects.hpp"
#include "core/engine/kernel/region_list.hpp"

namespace pitchlab {
namespace {

// In a full list, the last region stands for all the rest, with bytes between them that no thread touched.
std::vector<Region> exactRegions(std::vector<Region> regions) {
  if (regions.size() == kMostRegions) regions.pop_back();
  return regions;
}

std::vector<BufferTouch> touchesOfLaunch(size_t step, const LaunchReport& report) {
  std::vector<BufferTouch> touches;
  for (const auto& [id, use] : report.buffers) {
    if (!use.written.empty()) touches.push_back({step, id, exactRegions(use.written), true, use.hasAtomics});
    if (!use.read.empty()) touches.push_back({step, id, exactRegions(use.read), false, use.hasAtomics});
  }
  return touches;
}

std::optional<Region> firstSharedRun(const Region& one, const Region& other) {
  if (!one.overlaps(other)) return std::nullopt;
  for (int64_t index = 0; index < one.rowCount(); ++index) {
    const Region row{one.at({Bytes(0), index % one.height, index / one.height}), one.width};
    if (!row.overlaps(other)) continue;
    const auto staysClear = [&](int64_t last) { return !Region{row.offset, Bytes(last + 1)}.overlaps(other); };
    const Bytes first =
        row.offset + Bytes(*std::ranges::partition_point(std::views::iota(int64_t{0}, row.width.count), staysClear));
    const Bytes restOfOther = other.width - other.locate(first).value_or(RegionPlace()).x;
    return Region{first, std::min(row.end() - first, restOfOther)};
  }
  return std::nullopt;
}

}  // namespace

std::vector<BufferTouch> touchesOf(const Plan& plan, size_t step, const LaunchReport* report) {
  const PlannedStep& planned = plan.steps[step];
  const CallId call = planned.call().id;
  if (verdictOf(planned, report).problem) return {};
  if (planned.as<Launch>() != nullptr)
    return report != nullptr ? touchesOfLaunch(step, *report) : std::vector<BufferTouch>();
  // The bytes that host code wrote are fetched when a later call needs them, so that step says nothing about when.
  if (call == CallId::HostWrite || call == CallId::CudaDeviceReset) return {};

  std::vector<BufferTouch> touches;
  const auto add = [&](const Access& access, bool isWrite) {
    if (!access.buffer || access.region.isEmpty()) return;
    const Buffer& buffer = plan.buffers[*access.buffer];
    if (buffer.space != Space::Host && access.region.fitsIn(buffer.size))
      touches.push_back({step, *access.buffer, {access.region}, isWrite});
  };
  const Effects effects = effectsOf(plan, step);
  for (const Access& written : effects.writes) add(written, true);
  for (const Access& read : effects.reads) add(read, call == CallId::HostStore);
  // Memory that a stream allocates or frees is there only between those two turns.
  if (const auto whole = effects.makes ? effects.makes : effects.frees; whole && planned.stream())
    touches.push_back({step, *whole, {Region{Bytes(0), plan.buffers[*whole].size}}, true});
  return touches;
}

std::optional<Region> contestedBytes(const BufferTouch& one, const BufferTouch& other) {
  if ((!one.isWrite && !other.isWrite) || (one.isAtomic && other.isAtomic)) return std::nullopt;
  // Both lists rise, so one pass meets every pair that can overlap.
  auto mine = one.regions.begin();
  auto theirs = other.regions.begin();
  while (mine != one.regions.end() && theirs != other.regions.end()) {
    if (const auto shared = firstSharedRun(*mine, *theirs)) return shared;
    ++(mine->end() < theirs->end() ? mine : theirs);
  }
  return std::nullopt;
}

}  // namespace pitchlab
