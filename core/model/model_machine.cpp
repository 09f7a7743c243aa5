#include "core/model/model_machine.hpp"

#include <algorithm>
#include <cstring>

#include "core/model/texture_unit.hpp"

namespace pitchlab {
namespace {

// Visits the parts of a region's rows that lie in the buffer, however many lie outside.
template <class Visit>
void forEachRunInside(const Region& region, Bytes size, const Visit& visit) {
  if (region.isEmpty()) return;
  const Bytes sliceLength = region.pitch * (region.height - 1) + region.width;
  const auto [firstSlice, endSlice] = runsInside(region.offset, sliceLength, region.slicePitch, region.depth, size);
  for (int64_t slice = firstSlice; slice < endSlice; ++slice) {
    const auto [firstRow, endRow] =
        runsInside(region.at({Bytes(0), 0, slice}), region.width, region.pitch, region.height, size);
    for (int64_t row = firstRow; row < endRow; ++row) {
      const Bytes start = region.at({Bytes(0), row, slice});
      const Bytes first = std::max(start, Bytes(0));
      const Bytes end = std::min(start + region.width, size);
      if (first < end) visit(RegionPlace{first - start, row, slice}, first, end - first);
    }
  }
}

}  // namespace

void ModelMachine::execute(size_t step) {
  const PlannedStep& planned = plan_.steps[step];
  if (!planned.verdict.succeeds()) return;
  if (const auto* allocation = planned.as<Allocation>()) allocate(allocation->buffer);
  if (const auto* release = planned.as<Release>()) memory_[release->buffer] = Contents();
  if (const auto* operation = planned.as<Transfer>()) transfer(*operation, planned.verdict);
  if (const auto* operation = planned.as<Fill>()) fill(*operation);
  if (const auto* operation = planned.as<Fetch>()) fetch(*operation);
}

void ModelMachine::allocate(BufferId id) {
  const Buffer& buffer = plan_.buffers[id];
  Contents& contents = memory_[id] = Contents(buffer.size);
  if (buffer.values.form == Values::Form::Unwritten) return;
  const size_t stride = sizeOf(buffer.type.scalar).asSize();
  uint8_t* bytes = contents.bytes().data();
  for (size_t n = 0; n < buffer.size.asSize() / stride; ++n) {
    storeScalar(buffer.type.scalar, buffer.values.scalar(n), bytes + n * stride);
  }
  contents.setWritten(Bytes(0), buffer.size, true);
}

void ModelMachine::transfer(const Transfer& transfer, const Verdict& verdict) {
  if (!transfer.to.buffer) return;
  const bool readsArrayHandle = verdict.problem && verdict.problem->kind == "array-as-pointer";
  if (readsArrayHandle && verdict.problem->argument.side == Side::Destination) return;

  const Contents nothing;
  const bool mayOverlap = verdict.problem && transfer.from.buffer == transfer.to.buffer;
  const Contents& source =
      transfer.from.buffer && !mayOverlap && !readsArrayHandle ? memory_[*transfer.from.buffer] : nothing;
  Contents& destination = memory_[*transfer.to.buffer];
  forEachRunInside(transfer.to.region, destination.size(), [&](const RegionPlace& place, Bytes to, Bytes count) {
    const Bytes from = transfer.from.region.at(place);
    const Bytes first = std::max(from, Bytes(0));
    const Bytes readable = std::min(from + count, source.size()) - first;
    if (readable < count) destination.setWritten(to, count, false);
    if (readable > Bytes(0)) destination.copyFrom(source, first, to + (first - from), readable);
  });
}

void ModelMachine::fill(const Fill& fill) {
  if (!fill.to.buffer) return;
  Contents& destination = memory_[*fill.to.buffer];
  forEachRunInside(fill.to.region, destination.size(), [&](const RegionPlace& /*place*/, Bytes to, Bytes count) {
    std::memset(destination.at(to), fill.value, count.asSize());
    destination.setWritten(to, count, true);
  });
}

void ModelMachine::fetch(const Fetch& fetch) {
  allocate(fetch.result);
  if (!fetch.texture || !fetch.isDefined) return;
  const Texture& texture = plan_.textures[*fetch.texture];
  Bytes offset;
  for (const Coordinate& coordinate : fetch.at.items()) {
    sampleTexture(texture, memory_[texture.buffer], coordinate, memory_[fetch.result], offset);
    offset = offset + texture.resultType().size();
  }
}

}  // namespace pitchlab
