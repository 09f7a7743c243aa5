#include "core/analysis/stepping/value_trail.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <tuple>
#include <unordered_set>

#include "core/base/text.hpp"

namespace pitchlab {
namespace {

// Walks back from a write, breadth first. An event joins the stage of its line wherever that was first met, so a loop
// gives one stage and not one for each round.
class TrailWalker {
 public:
  TrailWalker(const Places& places, size_t mostEvents) : places_(places), block_(places.block), left_(mostEvents) {}

  ValueTrail walk(const MemoryEvent& first) {
    addWrite(first, std::nullopt);
    for (; !waiting_.empty() && left_ > 0; waiting_.pop_front())
      follow(*waiting_.front().first, waiting_.front().second);
    ValueTrail trail{{}, left_ == 0};
    list(0, 0, trail);
    return trail;
  }

 private:
  size_t add(const MemoryEvent& event, bool isFaulty, std::optional<size_t> parent) {
    const auto [entry, isNew] =
        indices_.try_emplace({event.isWrite, event.isShared, event.buffer, event.line, isFaulty}, stages_.size());
    if (isNew) {
      stages_.push_back({0, isFaulty});
      parents_.push_back(parent);
    }
    stages_[entry->second].events.push_back(&event);
    left_ -= std::min<size_t>(left_, 1);
    return entry->second;
  }

  void addWrite(const MemoryEvent& write, std::optional<size_t> parent) {
    if (seenWrites_.insert(&write).second) waiting_.emplace_back(&write, add(write, false, parent));
  }

  void addRead(const MemoryEvent& read, size_t parent) {
    std::vector<const MemoryEvent*> writes;
    const Bytes granule = block_.writes.granuleOf(read.place());
    for (EventPlace at = read.place(); at.offset < read.region().end(); at.offset = at.offset + granule) {
      if (const WriteIndex::Write* write = block_.writes.before(at, block_.indexOf(read)))
        writes.push_back(&block_.detail.events[write->event]);
    }
    const bool isSampled = !read.isShared && places_.subject.plan().buffers[read.buffer].space == Space::Array;
    const bool isUnwritten = writes.empty() && !read.isDefined && !isSampled && read.size <= 8;
    const size_t stage = add(read, isUnwritten || places_.isOutside(read), parent);
    if (places_.isOutside(read)) return;
    for (const MemoryEvent* write : writes) addWrite(*write, stage);
  }

  void follow(const MemoryEvent& write, size_t stage) {
    std::vector<uint32_t> reads;
    for (std::vector<uint32_t> nodes{write.lineage}; !nodes.empty() && reads.size() < left_;) {
      const uint32_t index = nodes.back();
      nodes.pop_back();
      if (index == 0 || !seenNodes_.insert(index).second) continue;
      const BlockDetail::Node& node = block_.detail.lineage[index];
      if (node.isEvent()) reads.push_back(node.first);
      if (!node.isEvent()) nodes.insert(nodes.end(), {node.first, node.second});
    }
    std::ranges::sort(reads);
    for (const uint32_t read : reads) addRead(block_.detail.events[read], stage);
  }

  void list(size_t stage, int depth, ValueTrail& trail) {
    stages_[stage].depth = depth;
    std::ranges::sort(stages_[stage].events);
    trail.stages.push_back(std::move(stages_[stage]));
    for (size_t other = stage + 1; other < stages_.size(); ++other) {
      if (parents_[other] == stage) list(other, depth + 1, trail);
    }
  }

  const Places& places_;
  const BlockSteps& block_;
  size_t left_;
  std::vector<TrailStage> stages_;
  std::vector<std::optional<size_t>> parents_;
  std::map<std::tuple<bool, bool, size_t, int, bool>, size_t> indices_;
  std::deque<std::pair<const MemoryEvent*, size_t>> waiting_;
  std::unordered_set<const MemoryEvent*> seenWrites_;
  std::unordered_set<uint32_t> seenNodes_;
};

}  // namespace

ValueTrail trailOf(const Places& places, EventPlace cell, size_t moment, size_t mostEvents) {
  const WriteIndex::Write* write = places.block.writes.latest(cell, moment);
  if (write == nullptr) return {};
  return TrailWalker(places, mostEvents).walk(places.block.detail.events[write->event]);
}

std::vector<const MemoryEvent*> inputsOf(const ValueTrail& trail) {
  std::vector<const MemoryEvent*> inputs;
  for (const TrailStage& stage : trail.stages) {
    if (!stage.events.front()->isWrite && !stage.events.front()->isShared)
      inputs.insert(inputs.end(), stage.events.begin(), stage.events.end());
  }
  return inputs;
}

std::string cellsText(const Places& places, const std::vector<const MemoryEvent*>& events, int64_t& count) {
  std::set<EventPlace> seen;
  std::vector<const MemoryEvent*> distinct;
  for (const MemoryEvent* event : events) {
    if (seen.insert(event->place()).second) distinct.push_back(event);
  }
  count = std::ssize(distinct);
  if (events.size() == 1) return places.withValue(*events.front());
  // After the first, cells of the same array go without its name.
  const auto nameOf = [&](const MemoryEvent* event) {
    const std::string name = places.nameOf(event->place(), Bytes(event->size));
    const bool isSame = event != distinct.front() && event->buffer == distinct.front()->buffer;
    return isSame && name.find('[') != std::string::npos ? name.substr(name.find('[')) : name;
  };
  // The first two show the stride.
  std::vector<std::string> names;
  for (size_t i = 0; i < distinct.size() && i < (distinct.size() == 3 ? 3U : 2U); ++i)
    names.push_back(nameOf(distinct[i]));
  return joined(names, ", ") + (distinct.size() > 3 ? " … " + nameOf(distinct.back()) : "");
}

}  // namespace pitchlab
