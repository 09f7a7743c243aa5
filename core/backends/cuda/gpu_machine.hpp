#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "core/backends/cuda/gpu_memory.hpp"
#include "core/backends/cuda/gpu_streams.hpp"
#include "core/engine/memory/contents.hpp"

namespace pitchlab {

// Carries out a plan's steps with real CUDA calls.
class GpuMachine : public DeviceRun {
 public:
  // `turn` is held until the run ends. A preview needs none, since it touches no symbol and prints nothing.
  GpuMachine(const Plan& plan, bool makesAllSteps, std::unique_lock<std::mutex> turn = {});
  ~GpuMachine() override;

  std::optional<GpuStep> execute(size_t step, const LaunchReport* report, const std::vector<Contents>& model) override;
  void overlapStreams() override { overlapsStreams_ = true; }
  void inherit(BufferId id, const DeviceBuffer& buffer) override { memory_[id] = GpuBuffer::of(buffer); }
  void release(BufferId id) override { memory_[id].release(); }
  DeviceMemory takeMemory() override;

 private:
  bool isSafe(const PlannedStep& planned, const LaunchReport* report) const;
  void adoptModelResult(size_t step, const LaunchReport* report, const std::vector<Contents>& model);
  GpuStep allocate(size_t step, const std::vector<Contents>& model);
  GpuStep getLevel(size_t step);
  GpuStep createTexture(size_t step);
  GpuStep fetch(const PlannedStep& planned, const Fetch& fetch);
  std::vector<uint8_t> withRealAddresses(std::vector<uint8_t> bytes, const std::vector<PassedAddress>& addresses) const;
  GpuStep writeFromHost(const PlannedStep& planned, const Fill& fill);
  GpuStep launch(const Launch& launch, const LaunchReport* report, std::optional<cudaStream_t> stream);
  void requireAgreement(size_t step, const GpuStep& result) const;

  std::unique_lock<std::mutex> turn_;
  const Plan& plan_;
  std::unique_ptr<GpuModule> module_;
  int deviceCount_ = 0;
  // What launches that only the model ran have left behind: the model's addresses in memory, or variables that
  // the GPU has other values for.
  bool mayHoldModelAddresses_ = false;
  bool lacksHiddenVariables_ = false;
  bool overlapsStreams_ = false;
  GpuStreams streams_{plan_};
  GpuMemory memory_;
  // cudaTextureObject_t, by TextureId.
  std::vector<unsigned long long> textures_;
  // All that CUDA has made, even where the model refused.
  std::vector<cudaTextureObject_t> madeTextures_;
  std::vector<cudaSurfaceObject_t> madeSurfaces_;
};

}  // namespace pitchlab
