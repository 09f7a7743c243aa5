#include "core/engine/operations/operations.hpp"

#include <algorithm>
#include <cstring>

#include "core/base/turns.hpp"
#include "core/engine/kernel/launch_report.hpp"
#include "core/engine/memory/region_runs.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/run/model_machine.hpp"
#include "core/engine/texture/bilinear_floats.hpp"

namespace pitchlab {
namespace {

Access wholeOf(const Plan& plan, BufferId id) { return {id, {Bytes(0), plan.buffers[id].size}}; }
Access texelsOf(const Plan& plan, TextureId id) { return {plan.textures[id].buffer, plan.textures[id].region()}; }

// Fills the memory with the pattern, beginning at the pattern's byte `start`.
void repeat(std::span<const uint8_t> pattern, size_t start, std::span<uint8_t> memory) {
  for (start %= pattern.size(); !memory.empty(); start = 0) {
    const size_t count = std::min(pattern.size() - start, memory.size());
    std::memcpy(memory.data(), &pattern[start], count);
    memory = memory.subspan(count);
  }
}

// Of the values that were put at `start`, those that the scene's file lacks are not known.
void forgetOmitted(std::span<const uint8_t> omitted, Bytes start, Bytes count, Contents& contents) {
  const auto isOmitted = [&](Bytes at) { return (omitted[at.asSize() / 8] >> (at.asSize() % 8) & 1U) != 0; };
  const Bytes end = std::min({count, contents.size() - start, Bytes(8 * std::ssize(omitted))});
  for (Bytes at = std::max(Bytes(0), Bytes(0) - start); at < end; at = at + Bytes(1)) {
    const Bytes first = at;
    while (at < end && isOmitted(at)) at = at + Bytes(1);
    if (at > first) contents.setWritten(start + first, at - first, false);
  }
}

}  // namespace

Effects Allocation::effects(const PlacedStep& step) const {
  Effects effects{.makes = buffer};
  const Buffer& made = step.plan.buffers[buffer];
  if (made.values.form != Values::Form::Unwritten || made.symbol != nullptr)
    effects.writes = {wholeOf(step.plan, buffer)};
  return effects;
}

void Allocation::run(ModelStep& step) const {
  const Buffer& made = step.plan.buffers[buffer];
  if (made.symbol != nullptr) step.memory[buffer] = initialContents(*made.symbol->variable);
  const Values& values = made.values;
  if (values.form == Values::Form::Unwritten) return;

  Contents& contents = step.memory[buffer];
  const Scalar scalar = made.type.scalar;
  uint8_t* bytes = contents.bytes().data();
  if (values.form == Values::Form::Index) {
    storeIndices(scalar, bytes, made.size);
  } else if (values.form == Values::Form::Packed && values.packedAs == scalar) {
    std::ranges::copy(values.bytes.items(), bytes);
  } else {
    const size_t stride = sizeOf(scalar).asSize();
    MemoryTurns().inPieces(made.size.asSize(), [&](size_t done, size_t count) {
      for (size_t at = done; at + stride <= done + count; at += stride)
        storeScalar(scalar, values.scalar(at / stride), bytes + at);
    });
  }
  contents.setWritten(Bytes(0), made.size, true);
  forgetOmitted(values.omitted.items(), Bytes(0), made.size, contents);
}

void Transfer::run(ModelStep& step) const {
  const std::optional<BufferId> written = step.planned.writtenBuffer();
  if (!written) return;
  Contents& destination = step.memory[*written];

  // What an overlapping copy or a bad source pointer delivers is not known.
  const Contents nothing;
  const bool mayOverlap = step.planned.verdict.problem && from.buffer == to.buffer;
  const bool hasSource = from.buffer && !mayOverlap && step.planned.reachesBytes(Side::Source);
  const Contents& source = hasSource ? step.memory[from.buffer.value_or(0)] : nothing;

  // Visits each run of the destination, with the part of it whose source bytes exist, and where those begin.
  const auto forEachRun = [&](const auto& visit) {
    forEachRunInside(to.region, step.limit, destination.size(), [&](const RegionPlace& place, Bytes at, Bytes count) {
      const Bytes wanted = from.region.at(place);
      const Bytes first = std::max(wanted, Bytes(0));
      visit(Region{at, count}, first, Region{at + (first - wanted), std::min(wanted + count, source.size()) - first});
    });
  };
  MemoryTurns turns;
  forEachRun([&](const Region& /*run*/, Bytes first, const Region& read) {
    if (read.isEmpty()) return;
    turns.inPieces(read.width.asSize(), [&](size_t done, size_t count) {
      std::memcpy(destination.at(read.offset) + done, source.at(first) + done, count);
    });
  });

  // The flags have a pass of their own, which leaves the bytes a steady stream.
  step.hasCopiedDefinedBytes = step.limit.count == kLargest;
  forEachRun([&](const Region& run, Bytes first, const Region& read) {
    const bool isDefined = read.width == run.width && !source.mayBeUncertain() && source.isWritten(first, read.width);
    step.hasCopiedDefinedBytes = step.hasCopiedDefinedBytes && isDefined;
    destination.setWritten(run.offset, run.width, isDefined);
    if (!isDefined && !read.isEmpty()) destination.copyFrom(source, first, read.offset, read.width);
  });
}

void Fill::run(ModelStep& step) const {
  const std::optional<BufferId> written = step.planned.writtenBuffer();
  if (!written) return;
  Contents& destination = step.memory[*written];
  MemoryTurns turns;
  forEachRunInside(to.region, step.limit, destination.size(), [&](const RegionPlace& place, Bytes at, Bytes count) {
    if (pattern.items().empty()) {
      turns.inPieces(count.asSize(),
                     [&](size_t done, size_t size) { std::memset(destination.at(at) + done, value, size); });
    } else {
      repeat(pattern.items(), place.x.asSize(), {destination.at(at), count.asSize()});
    }
    destination.setWritten(at, count, true);
  });

  // A stored pointer gets the model's address, which is not the GPU's.
  for (const PassedAddress& stored : addresses) {
    const Region place{to.region.offset + stored.at, Bytes(8)};
    if (!place.fitsIn(destination.size())) continue;
    const uint64_t address = modelAddressOf(stored);
    std::memcpy(destination.at(place.offset), &address, sizeof address);
    destination.addUncertainty(place.offset, place.width, {.isVarying = true});
  }
  forgetOmitted(omitted.items(), to.region.offset, to.region.width, destination);
}

Effects Fetch::effects(const PlacedStep& step) const {
  Effects effects{.writes = {wholeOf(step.plan, result)}, .makes = result, .texture = texture};
  if (texture) effects.reads = {texelsOf(step.plan, *texture)};
  return effects;
}

void Fetch::run(ModelStep& step) const {
  if (!texture || !isDefined) return;
  const Texture& sampled = step.plan.textures[*texture];
  const Contents& texels = step.memory[sampled.buffer];
  Contents& results = step.memory[result];
  sampleTextureAtEach(sampled, texels, at.items(), results);
  results.addUncertainty(Bytes(0), results.size(), texels.uncertaintyIn(Bytes(0), texels.size()));
}

Effects Launch::effects(const PlacedStep& step) const {
  Effects effects;
  if (step.report != nullptr) {
    for (const auto& [id, use] : step.report->buffers) {
      for (const Region& region : use.read) effects.reads.push_back({id, region});
      for (const Region& region : use.written) effects.writes.push_back({id, region});
    }
    return effects;
  }

  effects.mayReachAnyBuffer = !step.planned.verdict.problem;
  for (const PassedAddress& passed : addresses) {
    if (passed.texture) effects.reads.push_back(texelsOf(step.plan, *passed.texture));
    if (passed.texture && step.plan.textures[*passed.texture].isSurface) effects.writes.push_back(effects.reads.back());
    if (!passed.pointer.buffer) continue;
    effects.reads.push_back(wholeOf(step.plan, *passed.pointer.buffer));
    if (passed.mayWrite) effects.writes.push_back(wholeOf(step.plan, *passed.pointer.buffer));
  }
  return effects;
}

}  // namespace pitchlab
