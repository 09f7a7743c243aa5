#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/trace/trace.hpp"

namespace pitchlab {

// How device memory reached the screen.
enum class Route : uint8_t { Model, ReadBack, Interop };

// The OpenGL copies of the buffers on show, for the cell shader. Needs a current context.
class ShownBuffers {
 public:
  ShownBuffers();
  ~ShownBuffers();
  ShownBuffers(const ShownBuffers&) = delete;
  ShownBuffers& operator=(const ShownBuffers&) = delete;

  // Takes effect with the next show().
  void allowInterop(bool isAllowed);

  // Replaces what is on show. If interop fails, this and all later calls read back instead.
  // Fails if OpenGL cannot hold a buffer, which is then not drawn.
  Result<Done> show(const Trace& trace, std::span<const BufferId> buffers);

  Route route() const { return route_; }
  // For Route::ReadBack.
  const std::string& whyNoInterop() const { return whyNoInterop_; }

  // Binds the bytes to texture unit 0 and the written bits to unit 1. Null if the buffer is not on show.
  const Buffer* bind(BufferId id) const;

 private:
  struct Entry;

  Route chooseRoute(const Trace& trace);
  void copyDeviceBytes(const Trace& trace);

  std::vector<std::unique_ptr<Entry>> entries_;
  Route route_ = Route::Model;
  bool hasCheckedInterop_ = false;
  std::string whyNoInterop_;
};

}  // namespace pitchlab
