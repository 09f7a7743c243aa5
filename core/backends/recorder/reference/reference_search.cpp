#include "core/backends/recorder/reference/reference_search.hpp"

#include <algorithm>

#include "core/backends/recorder/host_bytes.hpp"
#include "core/base/limits.hpp"
#include "core/engine/effects.hpp"
#include "core/scene/host_reference.hpp"

namespace pitchlab {
namespace {

// Of the reads that are reported: for one delivery, and for all.
constexpr int kMostReads = 16;
constexpr int kMostReadReports = 4096;
constexpr int kMostLooksBeforeEnd = 6;
constexpr int kMostLooksOnLine = 64;
constexpr size_t kMostDeliveries = 16;
constexpr size_t kMostReferences = 64;

// A check may take a few lines: one for each value, and one to compare them. Another loop is no part of it.
Tokens codeAround(const ProgramText& text, int line) {
  const Tokens near = text.lines(line - 1, line + 2);
  const auto isLoop = [](const Token& token) { return isAmong(token.text, "for while"); };
  auto first = near.begin();
  auto end = first;
  for (; end != near.end() && (end->line <= line || !isLoop(*end)); ++end) {
    if (isLoop(*end)) first = end;
  }
  return {first, end};
}

}  // namespace

void ReferenceSearch::followSteps(uint32_t thread) {
  if (!session_.hasModule()) return;
  const Plan& plan = session_.plan();
  for (; stepsFollowed_ < plan.steps.size(); ++stepsFollowed_) {
    const PlannedStep& planned = plan.steps[stepsFollowed_];
    const auto* copy = planned.as<Transfer>();
    const bool computes = planned.as<Launch>() != nullptr || planned.as<LinearAlgebra>() != nullptr;
    if (!computes && (copy == nullptr || !copy->from.buffer || !computed_.contains(*copy->from.buffer))) continue;
    const LaunchReport* report = stepsFollowed_ + 1 == plan.steps.size() ? session_.lastReport() : nullptr;
    if (!planned.verdict.succeeds()) continue;
    // What a kernel should have written counts, even if it has written nothing.
    for (const Access& meant : effectsOf(plan, stepsFollowed_).writes) {
      if (meant.buffer) computed_.insert(*meant.buffer);
    }
    for (const BufferId id : buffersChangedBy(plan, stepsFollowed_, report)) {
      computed_.insert(id);
      deliver(id, stepsFollowed_, thread);
    }
  }
  std::erase_if(deliveries_, [&](const auto& each) {
    return session_.addresses.memories[each.first].isFreed || plan.buffers[each.first].freedAt;
  });
}

void ReferenceSearch::deliver(BufferId id, size_t step, uint32_t thread) {
  const Memory& memory = session_.addresses.memories[id];
  const Bytes size = session_.plan().buffers[id].size;
  const auto scalar = scalarIn(memory.element);
  if (!memory.isInProgram || !scalar || size < sizeOf(*scalar) || size > limits::kReference) return;
  // Nothing tied those to the values that are now gone.
  std::erase_if(candidates_,
                [&](const Candidate& each) { return each.result == id && each.evidence < Evidence::Compared; });
  deliveries_[id] = {step, *scalar, memory.address, size, thread};
  if (deliveries_.size() > kMostDeliveries)
    deliveries_.erase(std::ranges::min_element(deliveries_, {}, [](const auto& each) { return each.second.step; }));
}

std::vector<protocol::Guard> ReferenceSearch::guards() const {
  std::vector<protocol::Guard> guards;
  for (const auto& [id, each] : deliveries_) {
    if (each.reads >= kMostReads || reports_ >= kMostReadReports) continue;
    for (const Address at : {each.address, each.address + each.size.asSize() - 1})
      guards.push_back({at, at + 1, true, ~(uint64_t{1} << each.thread)});
  }
  return guards;
}

bool ReferenceSearch::noteAccess(CallStack& stack, const protocol::Report& report) {
  const int before = reports_;
  for (auto& [id, each] : deliveries_) {
    if (report.address() >= each.address + each.size.asSize() || report.address() + report.size() <= each.address)
      continue;
    ++reports_;
    if (++each.reads > kMostReads || report.isWrite() || ++looksByLine_[stack.line()] > kMostLooksOnLine) continue;
    look(id, hostArraysIn(stack, session_.program), codeAround(session_.wording.text(), stack.line()));
  }
  return reports_ > before;
}

void ReferenceSearch::lookBeforeEnd(CallStack& stack) {
  std::optional<std::vector<HostArray>> arrays;
  for (auto& [id, each] : deliveries_) {
    if (++each.looksBeforeEnd > kMostLooksBeforeEnd || ++looksByLine_[stack.line()] > kMostLooksOnLine) continue;
    if (!arrays) arrays = hostArraysIn(stack, session_.program);
    look(id, *arrays, {});
  }
}

// CUDA's own allocations are buffers from the start, and so count only once a call has used them.
bool ReferenceSearch::isKnownToCuda(const HostArray& array) const {
  const Plan& plan = session_.plan();
  const auto isArray = [&](const Access& access) {
    return access.buffer && session_.addresses.memories[*access.buffer].address == array.address &&
           session_.addresses.memories[*access.buffer].isInProgram;
  };
  if (const auto pinned = session_.addresses.pinned.find(array.address); pinned != session_.addresses.pinned.end()) {
    constexpr size_t kMostSteps = 256;
    const size_t first = plan.buffers[pinned->second].createdAt + 1;
    for (size_t step = first; step < std::min(plan.steps.size(), first + kMostSteps); ++step) {
      const Effects effects = effectsOf(plan, step);
      if (std::ranges::any_of(effects.reads, isArray) || std::ranges::any_of(effects.writes, isArray)) return true;
    }
    return false;
  }
  return std::ranges::any_of(session_.addresses.memories,
                             [&](const Memory& each) { return each.isInProgram && each.address == array.address; });
}

// Host code may have gone on with the result, and its reference is then one for what came of that.
bool ReferenceSearch::isAsDelivered(BufferId id) {
  const Contents& contents = session_.contentsOf(id);
  return hostChangesIn(session_, session_.addresses.memories[id], contents, Bytes(0), contents.size()).runs.empty();
}

// Null past the limits. Bytes that are kept already are shared.
std::shared_ptr<const std::vector<uint8_t>> ReferenceSearch::bytesOf(const HostArray& array) {
  if (bytesRead_ + array.size > limits::kReferences) return nullptr;
  bytesRead_ = bytesRead_ + array.size;
  std::vector<uint8_t> bytes = session_.program.read(array.address, array.size.asSize());
  if (bytes.size() != array.size.asSize()) return nullptr;
  for (const Candidate& each : candidates_) {
    if (each.address == array.address && each.reference.bytes && *each.reference.bytes == bytes)
      return each.reference.bytes;
  }
  return std::make_shared<const std::vector<uint8_t>>(std::move(bytes));
}

void ReferenceSearch::look(BufferId id, const std::vector<HostArray>& arrays, Tokens code) {
  const Delivery& delivery = deliveries_.at(id);
  const auto own = std::ranges::find(arrays, delivery.address, &HostArray::address);
  const HostArray* result = own != arrays.end() ? &*own : nullptr;
  std::optional<bool> isUnchanged;
  for (const HostArray& array : arrays) {
    if (&array == result || array.count() != delivery.size / sizeOf(delivery.scalar) ||
        isFloating(array.scalar) != isFloating(delivery.scalar))
      continue;
    const Evidence evidence = evidenceFor(array, result, code, isKnownToCuda(array));
    auto known = std::ranges::find_if(candidates_, [&](const Candidate& each) {
      return each.result == id && each.step == delivery.step && each.address == array.address;
    });
    const bool isNew = known == candidates_.end();
    if (isNew ? candidates_.size() >= kMostReferences : evidence < known->evidence) continue;
    if (evidence == Evidence::None) continue;
    if (!isUnchanged) isUnchanged = isAsDelivered(id);
    if (!*isUnchanged) {
      if (!isNew) known->evidence = Evidence::Doubtful;
      continue;
    }

    HostReference reference{
        identifierFor(array.holders.front().path), array.scalar, bytesOf(array), session_.addresses.unwritten, {}};
    if (!reference.bytes || !hasValues(reference)) continue;
    if (isNew) known = candidates_.insert(known, {id, delivery.step, array.address});
    if (known->reference.bytes != reference.bytes)
      known->distance = distanceOf(session_.contentsOf(id), delivery.scalar, reference);
    known->evidence = evidence;
    known->reference = std::move(reference);
  }
}

void ReferenceSearch::addTo(Scene& scene) {
  if (candidates_.empty()) return;
  const OwnVerdict verdict = ownVerdictOf(scene);
  // A program that has checked its result knows its own tolerance.
  Distance least = verdict == OwnVerdict::Failed ? Distance::Noticeable : Distance::Far;
  if (verdict == OwnVerdict::Passed) least = Distance::Unwritten;

  std::ranges::stable_sort(candidates_, std::greater(), [](const Candidate& each) {
    return each.evidence == Evidence::Doubtful ? Evidence::None : each.evidence;
  });
  for (const Candidate& each : candidates_) {
    // A name alone does not tell which of several results it is for, nor which of several arrays is meant.
    const auto competes = [&](const Candidate& other) {
      return &other != &each && other.evidence >= Evidence::Named &&
             (other.address == each.address || other.result == each.result);
    };
    const bool isNamed = each.evidence == Evidence::Named && std::ranges::none_of(candidates_, competes);
    const bool isCompared =
        each.evidence == Evidence::NamedAndCompared ||
        (each.evidence == Evidence::Compared && (verdict == OwnVerdict::Failed || each.distance == Distance::Close));
    HostReference reference = each.reference;
    const Buffer& result = session_.plan().buffers[each.result];
    reference.result = result.symbol != nullptr ? result.name : scene.steps[result.createdAt].field("name");
    reference.isEvident = isNamed || isCompared;
    reference.disagrees = each.distance >= least && (isCompared || (isNamed && verdict != OwnVerdict::Passed));
    RecordedCall call = *scene.steps[each.step].recorded;
    call.references.push_back(std::move(reference));
    scene.steps[each.step].recorded = Shared(std::move(call));
  }
}

}  // namespace pitchlab
