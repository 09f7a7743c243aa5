#include "core/analysis/traffic/traffic_text.hpp"

#include <algorithm>
#include <cmath>

#include "core/analysis/account/launch_account.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/ptx/addresses.hpp"

namespace pitchlab {

std::string trafficKindText(TrafficKind kind) {
  constexpr std::array kKeys{"traffic.global_loads", "traffic.global_stores", "traffic.shared_loads",
                             "traffic.shared_stores"};
  return tr(kKeys.at(static_cast<size_t>(kind)));
}

std::string trafficAmountText(TrafficKind kind, int64_t count) {
  return counted(isShared(kind) ? "count.wavefronts" : "count.sectors", count);
}

std::string ratioText(const TrafficCount& count) {
  const int64_t tenths = std::llround(count.ratio() * 10);
  if (tenths >= 100 || tenths % 10 == 0) return std::to_string(std::llround(count.ratio())) + "×";
  return std::to_string(tenths / 10) + "." + std::to_string(tenths % 10) + "×";
}

std::string trafficText(TrafficKind kind, const TrafficCount& count) {
  return tr(count.excess() > 0 ? "traffic.above_ideal" : "traffic.at_ideal", trafficKindText(kind),
            trafficAmountText(kind, count.count), counted("count.requests", count.requests), ratioText(count),
            count.ideal);
}

std::string durationText(float milliseconds) {
  if (milliseconds >= 1000) return roundedText(milliseconds / 1000.0, 3) + " s";
  return milliseconds >= 1 ? roundedText(milliseconds, 3) + " ms" : roundedText(milliseconds * 1000.0, 3) + " µs";
}

RequestPlaces::RequestPlaces(const Trace& trace, size_t step)
    : trace_(trace),
      launch_(std::get<Launch>(trace.plan.steps[step].operation)),
      layout_(*trace.plan.module->program, launch_.kernel->routine),
      arrays_(sharedArraysOf(*trace.plan.module->program, launch_)) {}

Bytes RequestPlaces::offsetOf(uint64_t address) {
  const uint64_t region = ptx::regionOf(address);
  const uint64_t start =
      region == 0 ? ptx::SharedSegments::start(ptx::SharedSegments::segmentOf(address)) : ptx::middleOfRegion(region);
  return Bytes(static_cast<int64_t>(address - start));
}

const SharedArray* RequestPlaces::arrayAt(uint64_t address) const {
  const size_t segment = ptx::SharedSegments::segmentOf(address);
  return ptx::regionOf(address) == 0 && segment < arrays_.size() ? &arrays_[segment] : nullptr;
}

std::optional<BufferId> RequestPlaces::bufferAt(uint64_t address) const {
  const uint64_t index = ptx::regionOf(address) - ptx::kFirstMemoryRegion;
  return index < trace_.plan.buffers.size() ? std::optional<BufferId>(index) : std::nullopt;
}

bool RequestPlaces::isInside(uint64_t address, int size) const {
  const Region bytes{offsetOf(address), Bytes(size)};
  if (const SharedArray* array = arrayAt(address)) return bytes.fitsIn(array->size);
  const std::optional<BufferId> buffer = bufferAt(address);
  return !buffer || bytes.fitsIn(trace_.plan.buffers[*buffer].size);
}

std::string RequestPlaces::objectAt(uint64_t address) const {
  if (const SharedArray* array = arrayAt(address)) return excerpt(array->name);
  const std::optional<BufferId> buffer = bufferAt(address);
  return buffer ? excerpt(trace_.plan.buffers[*buffer].name) : tr("traffic.other_memory");
}

std::string RequestPlaces::cellAt(uint64_t address, int size) const {
  if (const SharedArray* array = arrayAt(address)) return array->cellName(offsetOf(address), Bytes(size));
  const std::optional<BufferId> buffer = bufferAt(address);
  if (!buffer) return objectAt(address);
  if (!isInside(address, 1)) return tr("hover.outside", objectAt(address));
  return kernelCellName(trace_, *buffer, offsetOf(address));
}

std::string RequestPlaces::cellsOf(const WarpRequest& request) const {
  std::vector<uint64_t> distinct;
  ptx::forEachLane(request.lanes, [&](size_t lane) {
    if (std::ranges::count(distinct, request.addresses[lane]) == 0) distinct.push_back(request.addresses[lane]);
  });
  const auto nameOfCell = [&](size_t index) { return cellAt(distinct[index], request.size); };
  if (distinct.size() > 3) return nameOfCell(0) + ", " + nameOfCell(1) + " … " + nameOfCell(distinct.size() - 1);
  std::vector<std::string> names(distinct.size());
  for (size_t index = 0; index < names.size(); ++index) names[index] = nameOfCell(index);
  return joined(names, ", ");
}

}  // namespace pitchlab
