#include "core/engine/kernel/merging.hpp"

#include <algorithm>

#include "core/engine/kernel/threads/execution.hpp"

namespace pitchlab {
namespace {

bool isEarlier(const Witness& a, const Witness& b) { return a.thread.block < b.thread.block; }

void keepEarlier(std::optional<Witness>& kept, const std::optional<Witness>& other) {
  if (other && (!kept || isEarlier(*other, *kept))) kept = other;
}

void mergeInto(TextureUse& all, TextureUse other) {
  if (isEarlier(other.first, all.first)) std::swap(all, other);
  constexpr std::array<int64_t, 3> kNone{};
  if (other.outside != kNone && (all.outside == kNone || isEarlier(other.firstOutside, all.firstOutside))) {
    all.firstOutside = other.firstOutside;
    all.firstOutsideAt = other.firstOutsideAt;
  }
  all.channels = std::max(all.channels, other.channels);
  all.fetches += other.fetches;
  all.likeTexels += other.likeTexels;
  all.largest = std::max(all.largest, other.largest);
  for (size_t axis = 0; axis < kNone.size(); ++axis) {
    all.onEdges.at(axis) += other.onEdges.at(axis);
    all.onOddEdges.at(axis) += other.onOddEdges.at(axis);
    all.onCentres.at(axis) += other.onCentres.at(axis);
    all.outside.at(axis) += other.outside.at(axis);
  }
}

}  // namespace

// An incident is described by its first witness.
void mergeInto(Incident& all, Incident other) {
  if (isEarlier(other.witnesses.front(), all.witnesses.front())) std::swap(all, other);
  std::vector<Witness> witnesses;
  std::ranges::merge(all.witnesses, other.witnesses, std::back_inserter(witnesses), isEarlier);
  witnesses.resize(std::min(witnesses.size(), kMostWitnesses));
  all.witnesses = std::move(witnesses);
  all.threads += other.threads;
  all.reach = std::max(all.reach, other.reach);
  all.spansWarps = all.spansWarps || other.spansWarps;
}

void mergeInto(BufferUse& all, const BufferUse& other) {
  keepEarlier(all.firstRead, other.firstRead);
  keepEarlier(all.firstWrite, other.firstWrite);
  all.isSampled = all.isSampled || other.isSampled;
  all.hasAtomics = all.hasAtomics || other.hasAtomics;
}

void mergeInto(LaunchReport& all, const LaunchReport& other) {
  for (const TextureUse& use : other.textures) {
    const auto isSame = [&](const TextureUse& each) {
      return each.texture == use.texture && each.first.line == use.first.line;
    };
    const auto same = std::ranges::find_if(all.textures, isSame);
    if (same == all.textures.end()) {
      all.textures.push_back(use);
      continue;
    }
    // One that was first seen in an earlier block goes behind the others from that block, as it did there.
    const bool movesBack = isEarlier(use.first, same->first);
    mergeInto(*same, use);
    if (movesBack) std::rotate(same, same + 1, all.textures.end());
  }
  std::ranges::stable_sort(all.textures, isEarlier, &TextureUse::first);

  all.stack = std::max(all.stack, other.stack);
  all.pathUncertainty.isApproximate = all.pathUncertainty.isApproximate || other.pathUncertainty.isApproximate;
  all.pathUncertainty.isVarying = all.pathUncertainty.isVarying || other.pathUncertainty.isVarying;
  for (bool LaunchReport::* const flag :
       {&LaunchReport::hasRecursion, &LaunchReport::isSteeredByMemory, &LaunchReport::followsStoredPointers,
        &LaunchReport::mayLoadOutsideMemory, &LaunchReport::doBlocksInteract, &LaunchReport::needsModel})
    all.*flag = all.*flag || other.*flag;
}

}  // namespace pitchlab
