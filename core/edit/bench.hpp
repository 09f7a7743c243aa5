#pragma once

#include <optional>

#include "core/engine/plan.hpp"

// The workbench is the window's simple view of a scene, where one matrix is drawn and then copied or sampled. This
// reads such a scene as a few choices, and writes changed choices back as steps.
namespace pitchlab {

// Where a matrix lives, by the call that allocates it.
enum class Home : uint8_t { Host, Pinned, Malloc, MallocPitch, Array };
// The runtime's call is cudaMemcpy2D, or its variant for arrays if a side is one.
enum class CopyCall : uint8_t { Runtime, Driver, DriverUnaligned };

struct BenchMatrix {
  Home home = Home::Host;
  int64_t width = 1;
  int64_t height = 1;
  // The pitch chosen for Home::Malloc; 0 means no padding.
  Bytes pitch;
  bool operator==(const BenchMatrix&) const = default;
};

// Which step plays which part.
struct BenchSteps {
  // The host buffer and the copy that fill a source on the device.
  std::optional<size_t> feed;
  std::optional<size_t> upload;
  size_t source = 0;
  // The destination's allocation and the copy, or else the texture's creation and the fetch.
  size_t target = 0;
  size_t action = 0;
};

// A scene of the workbench's shape: one drawn source, copied to a destination or sampled as a texture.
// These are the choices that take more than one field to change.
struct Bench {
  ElementType type;
  BenchMatrix source;
  // Empty for a texture.
  std::optional<BenchMatrix> destination;
  CopyCall call = CopyCall::Runtime;
  BenchSteps steps;

  const Values& values(const Scene& scene) const { return scene.steps[steps.feed.value_or(steps.source)].values; }
};

// Empty if the scene has any other shape, since rebuilding it would then lose something.
std::optional<Bench> readBench(const Scene& scene, const Plan& plan);

// Rewrites a bench's steps for the edited choices. Notes, unknown fields, names and the call's expressions
// are kept. A pitch or a direction that was right stays right, and one that was wrong stays as it was.
// `values` replaces the drawing, and must suit the edited size and type.
Result<Scene> rebuildBench(const Scene& scene, const Plan& plan, const Bench& edited,
                           const std::optional<Values>& values = {});

// The scenes that the window opens on.
Scene startingCopyScene();
Scene startingTextureScene();
// Its source is not compiled yet.
Scene startingKernelScene();

}  // namespace pitchlab
