#include "core/backends/cuda/race/gpu_track.hpp"

#include <bit>
#include <cstring>

#include "core/backends/cuda/cuda_api.hpp"
#include "core/backends/cuda/gpu_memory.hpp"
#include "core/backends/cuda/gpu_timer.hpp"
#include "core/backends/cuda/race/copy_kernels.hpp"

namespace pitchlab {
namespace {

double secondsOnDevice(const std::function<void()>& work) {
  const GpuTimer timer;
  timer.start(nullptr);
  work();
  timer.stop(nullptr);
  return timer.milliseconds() / 1e3;
}

void copy2D(const RowCopy& rows, cudaMemcpyKind kind) {
  require(cudaMemcpy2D(rows.dst, rows.dstPitch, rows.src, rows.srcPitch, rows.width, rows.height, kind),
          "cudaMemcpy2D");
}

void copyWithDriver(const RowCopy& rows) {
  // Looking it up is no part of the race.
  static const auto memcpy2D = DRIVER(cuMemcpy2D);
  CUDA_MEMCPY2D copy;
  std::memset(&copy, 0, sizeof copy);
  copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.srcDevice = std::bit_cast<CUdeviceptr>(rows.src);
  copy.dstDevice = std::bit_cast<CUdeviceptr>(rows.dst);
  std::tie(copy.srcPitch, copy.dstPitch, copy.WidthInBytes, copy.Height) =
      std::tie(rows.srcPitch, rows.dstPitch, rows.width, rows.height);
  if (const CallStatus status = memcpy2D(&copy); !status.succeeded) throw GpuError(std::string(status.name));
}

// Adds device memory and pinned memory to the host's track, and every way to copy that goes through CUDA. Each kind of
// memory is allocated when the first contestant needs it, and the others then share it.
class GpuTrack : public RaceTrack {
 public:
  GpuTrack(const CopyShape& raced, std::stop_token stop) : RaceTrack(raced), stop_(std::move(stop)) {
    require(cudaSetDevice(0), "cudaSetDevice");
  }

  void prepare(Contestant contestant) override {
    if (!racesOnHost(contestant)) {
      allocate(device_, Space::Device);
      require(cudaMemset(device_.destination.handle(), kBlankByte, destinationSize().asSize()), "cudaMemset");
    } else if (contestant == Contestant::PinnedTrip) {
      allocate(pinned_, Space::Pinned);
      std::memset(pinned_.destination.handle(), kBlankByte, destinationSize().asSize());
    } else {
      RaceTrack::prepare(contestant);
    }
    if (contestant != Contestant::PageableTrip && contestant != Contestant::PinnedTrip) return;
    if (staging_.handle() == nullptr) staging_ = GpuBuffer::allocate(Space::Device, shape.size());
    // What the last contestant left there must not pass for this one's work.
    require(cudaMemset(staging_.handle(), 0, shape.size().asSize()), "cudaMemset");
  }

  double time(Contestant contestant, int64_t repeats) override {
    if (contestant == Contestant::HostRows) return RaceTrack::time(contestant, repeats);
    const RowCopy rows = rowsFor(contestant);
    const auto work = [&] {
      for (int64_t i = 0; i < repeats; ++i) copy(contestant, rows);
    };
    return contestant == Contestant::HostRuntime2D ? secondsOnHost(work) : secondsOnDevice(work);
  }

  bool hasRightBytes(Contestant contestant) override {
    if (!racesOnHost(contestant)) device_.destination.copyTo(destination.data());
    const char* result = contestant == Contestant::PinnedTrip ? bytesOf(pinned_.destination) : destination.data();
    return holdsCopy(shapeFor(contestant), source.data(), result, destinationSize());
  }

 private:
  struct Buffers {
    GpuBuffer source;
    GpuBuffer destination;
  };

  static char* bytesOf(const GpuBuffer& buffer) { return static_cast<char*>(buffer.handle()); }

  void allocate(Buffers& buffers, Space space) {
    if (buffers.source.handle() != nullptr) return;
    buffers = {GpuBuffer::allocate(space, shape.sourceEnd()), GpuBuffer::allocate(space, destinationSize())};
    buffers.source.copyFrom(source.data());
  }

  // The flat copy moves as many bytes, in one row.
  CopyShape shapeFor(Contestant contestant) const {
    return contestant == Contestant::Flat ? CopyShape{shape.size(), 1, shape.size(), shape.size()} : shape;
  }

  RowCopy rowsFor(Contestant contestant) {
    if (!racesOnHost(contestant))
      return rowsOf(shapeFor(contestant), bytesOf(device_.source), bytesOf(device_.destination));
    if (contestant == Contestant::PinnedTrip)
      return rowsOf(shape, bytesOf(pinned_.source), bytesOf(pinned_.destination));
    return rowsOf(shape, source.data(), destination.data());
  }

  // Work on the device may still be under way afterwards.
  void copy(Contestant contestant, const RowCopy& rows) {
    switch (contestant) {
      case Contestant::Runtime2D: return copy2D(rows, cudaMemcpyDeviceToDevice);
      case Contestant::Driver2D: return copyWithDriver(rows);
      case Contestant::NaiveKernel: return require(launchNaiveCopy(rows), "cudaLaunchKernel");
      case Contestant::TunedKernel: return require(launchTunedCopy(rows), "cudaLaunchKernel");
      case Contestant::HostRuntime2D: return copy2D(rows, cudaMemcpyHostToHost);
      case Contestant::PageableTrip:
      case Contestant::PinnedTrip: return copyThroughDevice(rows);
      default: return copyRowByRow(rows);
    }
  }

  void copyRowByRow(const RowCopy& rows) const {
    for (size_t row = 0; row < rows.height && !stop_.stop_requested(); ++row) {
      require(cudaMemcpy(rows.dst + row * rows.dstPitch, rows.src + row * rows.srcPitch, rows.width,
                         cudaMemcpyDeviceToDevice),
              "cudaMemcpy");
    }
  }

  void copyThroughDevice(const RowCopy& rows) {
    char* staging = bytesOf(staging_);
    copy2D({staging, rows.width, rows.src, rows.srcPitch, rows.width, rows.height}, cudaMemcpyHostToDevice);
    copy2D({rows.dst, rows.dstPitch, staging, rows.width, rows.width, rows.height}, cudaMemcpyDeviceToHost);
  }

  std::stop_token stop_;
  Buffers pinned_;
  Buffers device_;
  GpuBuffer staging_;
};

}  // namespace

std::unique_ptr<RaceTrack> makeGpuTrack(const CopyShape& shape, const std::stop_token& stop) {
  return std::make_unique<GpuTrack>(shape, stop);
}

}  // namespace pitchlab
