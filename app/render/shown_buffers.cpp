#include "app/render/shown_buffers.hpp"

#include "core/base/text.hpp"

namespace pitchlab {

void ShownBuffers::allowInterop(bool isAllowed) {
  wasInteropWrong_ = false;
  whyNoInterop_ = isAllowed ? "" : tr("interop.switched_off");
  atlases_ = std::make_unique<Atlases>();
}

void ShownBuffers::show(const Trace& trace) {
  trace_ = &trace;
  route_ = Route::Model;
  if (trace.backend == Backend::Model) return;
  // Interop is first tried when there is device memory to show.
  if (whyNoInterop_.empty() && !atlases_->device) {
    auto atlas = makeDeviceAtlas_();
    if (atlas) atlases_->device = std::move(*atlas);
    whyNoInterop_ = atlas ? "" : atlas.error();
  }
  route_ = whyNoInterop_.empty() ? Route::Interop : Route::ReadBack;
}

// Lays the shapes' tiles one after another in the atlas that each belongs to, and fills both.
void ShownBuffers::fill(std::span<const CellsShape> shapes, double scale) {
  places_.clear();
  std::vector<TileRequest> forHost;
  std::vector<TileRequest> forDevice;
  int hostTexels = 0;
  int deviceTexels = 0;
  for (const CellsShape& shape : shapes) {
    const Buffer& buffer = trace_->plan.buffers[shape.buffer];
    const bool usesInterop = route_ == Route::Interop && isOnDevice(buffer.space);
    std::vector<TileRequest>& orders = usesInterop ? forDevice : forHost;
    int& texels = usesInterop ? deviceTexels : hostTexels;
    const Place& place = places_.emplace_back(tileFor(shape, buffer, scale), usesInterop, texels);
    orders.push_back({shape.buffer, trace_->buffers[shape.buffer].serial, place.placed.tile});
    texels += place.placed.tile.texels();
  }
  atlases_->host.fill(*trace_, forHost);
  if (atlases_->device) atlases_->device->fill(*trace_, forDevice);
}

void ShownBuffers::giveUpInterop(std::string reason) {
  whyNoInterop_ = std::move(reason);
  route_ = Route::ReadBack;
}

bool ShownBuffers::areIntact() {
  if (!isChecking_) return true;
  return atlases_->check.passes(atlases_->host.buffer) &&
         (!atlases_->device || atlases_->check.passes(atlases_->device->buffer));
}

bool ShownBuffers::wantsAnotherFrame() const {
  constexpr int kMostFramesLost = 10;
  return framesLost_ > 0 && framesLost_ < kMostFramesLost;
}

Result<Done> ShownBuffers::prepare(std::span<const CellsShape> shapes, double scale) try {
  fill(shapes, scale);
  if (!areIntact()) {
    if (route_ == Route::Interop) {
      wasInteropWrong_ = true;
      giveUpInterop(tr("interop.differs"));
    }
    // Nothing that OpenGL has had until now can be trusted.
    atlases_ = std::make_unique<Atlases>();
    fill(shapes, scale);
    if (!areIntact()) {
      ++framesLost_;
      return Failure{tr("render.lost")};
    }
  }
  framesLost_ = 0;
  return Done{};
} catch (const GpuError& error) {
  giveUpInterop(error.what());
  return prepare(shapes, scale);
} catch (const std::bad_alloc&) {
  return Failure{tr("render.too_large")};
}

const ShownBuffers::Place& ShownBuffers::bind(size_t shape) const {
  const Place& place = places_.at(shape);
  (place.isOnDevice ? atlases_->device->buffer : atlases_->host.buffer).bind();
  return place;
}

}  // namespace pitchlab
