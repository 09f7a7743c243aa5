#include <algorithm>
#include <cmath>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/engine/plan.hpp"
#include "core/formats/race/shapes.hpp"

namespace pitchlab {
namespace {

// Nothing coarser than this matters to a copy's speed.
constexpr Bytes kAlignment{512};
constexpr Bytes kWidest{int64_t{1} << 16};
constexpr Bytes kLargestSwept{int64_t{1} << 26};

}  // namespace

Result<CopyShape> shapeOfCopy(const Plan& plan, size_t step) {
  const auto* transfer = step < plan.steps.size() ? plan.steps[step].as<Transfer>() : nullptr;
  if (transfer == nullptr) return Failure{tr("race.no_copy")};
  if (const auto& problem = plan.steps[step].verdict.problem) return Failure{tr("race.wrong_copy", problem->message)};
  const Region& from = transfer->from.region;
  const Region& to = transfer->to.region;
  const CopyShape shape{to.width,
                        saturatingMultiply(to.height, to.depth),
                        std::max(from.pitch, to.width),
                        std::max(to.pitch, to.width),
                        from.offset % kAlignment,
                        to.offset % kAlignment};
  const auto checked = checkShape(shape);
  return checked ? Result(shape) : Failure{checked.error()};
}

Result<Done> checkShape(const CopyShape& shape) {
  if (shape.width <= Bytes(0) || shape.height <= 0) return Failure{tr("race.empty")};
  if (std::min(shape.sourcePitch, shape.destinationPitch) < shape.width) return Failure{tr("race.narrow_pitch")};
  if (std::min(shape.sourceOffset, shape.destinationOffset) < Bytes(0)) return Failure{tr("race.negative_offset")};
  if (std::max({shape.sourceEnd(), shape.destinationEnd(), shape.sourcePitch, shape.destinationPitch}) >
      limits::kRaceBuffer)
    return Failure{tr("race.too_large")};
  return Done{};
}

// Each is the left half of its source, and goes to dense memory.
std::vector<Lap> lapsToRecord() {
  std::vector<Lap> laps;
  for (Bytes width(4); width <= kWidest; width = width * 4) {
    for (Bytes size = std::max(width, Bytes(256)); size <= kLargestSwept; size = size * 4)
      laps.push_back({Series::BySize, {width, size / width, width * 2, width}});
  }
  return laps;
}

std::vector<Lap> lapsFor(const CopyShape& shape, bool sweeps) {
  std::vector<Lap> laps{{Series::Asked, shape}};
  if (!sweeps) return laps;
  const std::vector<Lap> all = lapsToRecord();
  const auto distance = [&](const Lap& lap) {
    return std::abs(std::log(lap.shape.width.asReal() / shape.width.asReal()));
  };
  const Bytes nearest = std::ranges::min(all, {}, distance).shape.width;
  std::ranges::copy_if(all, std::back_inserter(laps), [&](const Lap& lap) { return lap.shape.width == nearest; });
  for (const Lap& lap : all) {
    if (lap.shape.size() == kLargestSwept) laps.push_back({Series::ByWidth, lap.shape});
  }
  return laps;
}

}  // namespace pitchlab
