#include "core/engine/run/dependencies.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "core/engine/effects.hpp"

namespace pitchlab {
namespace {

// Mixes values into a fingerprint. Their order counts.
class Hasher {
 public:
  Fingerprint value() const { return state_; }

  template <class... Parts>
  Hasher& add(const Parts&... parts) {
    (mix(bitsOf(parts)), ...);
    return *this;
  }

  void addArgument(const Argument& argument) {
    const Pointer& pointer = argument.pointer;
    add(argument.number, argument.real, pointer.buffer.value_or(SIZE_MAX), pointer.offset.count,
        pointer.isAddressOfPointer, pointer.isSymbolAddress, argument.texture.value_or(SIZE_MAX), argument.kind,
        argument.members.size());
    for (const Argument& member : argument.members) addArgument(member);
  }

 private:
  static uint64_t bitsOf(auto part) { return static_cast<uint64_t>(part); }
  static uint64_t bitsOf(const auto* part) { return std::bit_cast<uintptr_t>(part); }
  static uint64_t bitsOf(const std::string& part) { return std::hash<std::string>()(part); }
  // The bits tell -0 from 0.
  static uint64_t bitsOf(double part) { return std::bit_cast<uint64_t>(part); }

  void mix(uint64_t bits) {
    state_ = (state_ ^ bits) + 0x9E3779B97F4A7C15U;
    state_ = (state_ ^ state_ >> 30U) * 0xBF58476D1CE4E5B9U;
    state_ = (state_ ^ state_ >> 27U) * 0x94D049BB133111EBU;
    state_ ^= state_ >> 31U;
  }

  uint64_t state_ = 0;
};

// Goes through the steps in order, and gives each buffer a new version whenever a step may change it.
struct DependencyFinder {
  const Plan& plan;
  DrawingLayouts& layouts;
  Dependencies found = {};
  std::set<BufferId> alive = {};
  std::optional<size_t> lastLaunch = {};
  Hasher texturesSoFar = {};
  TextureId nextTexture = 0;

  Dependencies run(Bytes lastStepLimit) {
    // Symbols are there before the first step.
    found.versions.resize(plan.buffers.size());
    for (BufferId id = 0; id < plan.buffers.size() && plan.buffers[id].symbol != nullptr; ++id) {
      found.versions[id].push_back({{}, Hasher().add(plan.module.get(), id).value()});
      alive.insert(id);
    }
    for (size_t step = 0; step < plan.steps.size(); ++step)
      addStep(step, step + 1 == plan.steps.size() ? lastStepLimit : Bytes(kLargest));
    return std::move(found);
  }

  void addStep(size_t step, Bytes limit) {
    const PlannedStep& planned = plan.steps[step];
    Dependencies::Node node{0, usesOf(step), runsThreads(planned) ? std::exchange(lastLaunch, step) : std::nullopt};
    Hasher hasher = hashOfCall(step);
    hasher.add(limit.count, node.earlierLaunch ? found.steps[*node.earlierLaunch].fingerprint : 0);
    for (const Dependencies::Use& use : node.uses)
      hasher.add(use.buffer, use.version < 0 ? 0 : found.versions[use.buffer].back().fingerprint);
    node.fingerprint = hasher.value();
    for (const Dependencies::Use& use : node.uses) {
      if (!use.changes) continue;
      found.versions[use.buffer].push_back({step, node.fingerprint});
      if (use.version < 0) alive.insert(use.buffer);
      if (plan.buffers[use.buffer].freedAt == step) alive.erase(use.buffer);
    }
    for (; nextTexture < plan.textures.size() && plan.textures[nextTexture].createdAt <= step; ++nextTexture)
      texturesSoFar.add(node.fingerprint);
    found.steps.push_back(std::move(node));
  }

  // Each buffer that the step names or touches, in the version that it finds.
  std::vector<Dependencies::Use> usesOf(size_t step) const {
    const PlannedStep& planned = plan.steps[step];
    std::map<BufferId, bool> changes;
    for (const Parameter& parameter : planned.call().parameters) {
      if (const auto id = planned.arguments[parameter.slot].pointer.buffer) changes[*id] = false;
    }
    const Effects effects = effectsOf(plan, step);
    // A launch that CUDA refuses touches nothing, but a refused copy or memset may write all the same.
    if (planned.as<Launch>() == nullptr) {
      for (const Access& read : effects.reads) {
        if (read.buffer) changes[*read.buffer] = false;
      }
      for (const Access& written : effects.writes) {
        if (written.buffer) changes[*written.buffer] = true;
      }
    }
    if (effects.mayReachAnyBuffer) {
      for (const BufferId id : alive) changes[id] = plan.buffers[id].space != Space::Host;
    }
    if (effects.makes) changes[*effects.makes] = true;
    if (effects.frees) changes[*effects.frees] = true;

    std::vector<Dependencies::Use> uses;
    uses.reserve(changes.size());
    for (const auto& [id, isChanged] : changes)
      uses.push_back({id, static_cast<int>(found.versions[id].size()) - 1, isChanged});
    return uses;
  }

  // All that the step's result depends on, other than the bytes of its buffers.
  Hasher hashOfCall(size_t step) const {
    const PlannedStep& planned = plan.steps[step];
    Hasher hasher;
    hasher.add(&planned.call(), plan.profile.name, planned.device, planned.verdict.status, planned.verdict.isSafeOnGpu);
    for (const Parameter& parameter : planned.call().parameters) hasher.addArgument(planned.arguments[parameter.slot]);
    // Padding decides which reads count as unwritten, and which of a kernel's accesses went astray.
    const auto addRows = [&](BufferId id) {
      const Layout& rows = layouts.of(id);
      if (rows.rowBytes < rows.pitch) hasher.add(id, rows.rowBytes.count, rows.pitch.count);
    };
    if (const auto id = bufferReadBy(plan, step)) addRows(*id);
    if (const auto* allocation = planned.as<Allocation>()) {
      const Buffer& buffer = plan.buffers[allocation->buffer];
      hasher.add(buffer.name, buffer.type.name(), buffer.size.count, buffer.values.form, buffer.values.constant,
                 buffer.values.list.items().data(), buffer.values.bytes.items().data());
    }
    if (planned.call().id == CallId::HostWrite) hasher.add(std::get<Fill>(planned.operation).pattern.items().data());
    const auto addTexture = [&](std::optional<TextureId> id) {
      hasher.add(id ? found.steps[plan.textures[*id].createdAt].fingerprint : 0);
    };
    if (const auto* fetch = planned.as<Fetch>()) {
      hasher.add(fetch->at.items().data(), fetch->isDefined, plan.buffers[fetch->result].name);
      addTexture(fetch->texture);
    }
    if (const auto* launch = planned.as<Launch>()) {
      hasher.add(step, plan.module.get(), launch->kernel);
      for (const uint8_t byte : launch->parameters) hasher.add(byte);
      // A kernel may have stored the handle of any texture.
      hasher.add(texturesSoFar.value());
      std::ranges::for_each(alive, addRows);
    }
    return hasher;
  }
};

}  // namespace

bool runsThreads(const PlannedStep& step) { return step.as<Launch>() != nullptr && !step.verdict.problem; }

Dependencies dependenciesOf(const Plan& plan, DrawingLayouts& layouts, Bytes lastStepLimit) {
  return DependencyFinder{plan, layouts}.run(lastStepLimit);
}

}  // namespace pitchlab
