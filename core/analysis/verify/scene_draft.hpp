#pragma once

#include "core/analysis/verify/dice.hpp"
#include "core/engine/plan.hpp"

namespace pitchlab {

// Where a buffer lives. Flat and Pitched are on the device.
enum class Place : uint8_t { Host, Pinned, Flat, Pitched, Array, Symbol };

struct DraftBuffer {
  std::string name;
  Place place = Place::Host;
  ElementType type;
  // In elements.
  std::array<int64_t, 3> size{1, 1, 1};
  int64_t pitch = 0;
  // For an array of one row.
  bool isOneDimensional = false;

  bool isOnHost() const { return place == Place::Host || place == Place::Pinned; }
};

// A random scene in the making. Arguments are right unless the dice say otherwise, so that most calls get past CUDA's
// first checks and reach the later rules.
class SceneDraft {
 public:
  SceneDraft(uint64_t seed, uint64_t index) : dice(seed, index) {}

  Step& add(const CallInfo& call);
  Step& add(CallId id) { return add(callInfo(id)); }
  // Names and allocates the buffer, and fills it if there are values.
  DraftBuffer allocate(DraftBuffer buffer, const Values& values);
  void upload(const DraftBuffer& buffer, const Values& values);
  // Mostly the right value; with the chance `wrongness`, one near it or one of `others`.
  int64_t maybeWrong(int64_t right, std::initializer_list<int64_t> others = {});
  // Whether to make a mistake. `factor` makes this one more or less likely than others.
  bool isWrong(double factor) { return dice.chance(wrongness * factor); }
  ElementType anyType(bool needsChannelFormat);

  Dice dice;
  Scene scene;
  // The chance that an argument is made wrong.
  double wrongness = 0;

 private:
  void addDeviceAllocation(DraftBuffer& buffer);
};

void setNumber(Step& step, Slot slot, int64_t value);
// With blocks and threads along x alone.
Step launchStep(const std::string& kernel, int64_t blocks, int64_t threads, const std::vector<std::string>& arguments);

// The three sorts of random scene.
void addRandomTransfers(SceneDraft& draft);
void addRandomAllocation(SceneDraft& draft);
void addRandomSampling(SceneDraft& draft);

}  // namespace pitchlab
