#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "app/render/atlas.hpp"
#include "app/view/drawing/placed_tile.hpp"
#include "core/engine/run/trace.hpp"

namespace pitchlab {

// The platform's interop: an atlas for the current context, or why there can be none.
using MakeDeviceAtlas = Result<std::unique_ptr<DeviceAtlas>> (*)();

// How device memory reached the screen: there was none, it was read back to the host, or it never left the GPU.
enum class Route : uint8_t { Model, ReadBack, Interop };

// The tiles of the buffers on show, in OpenGL's memory for the cell shader. It uses interop for device memory while
// that works, and falls back on reading back. Needs a current context.
class ShownBuffers {
 public:
  explicit ShownBuffers(MakeDeviceAtlas makeDeviceAtlas) : makeDeviceAtlas_(makeDeviceAtlas) {}

  // Takes effect with the next show().
  void allowInterop(bool isAllowed);

  // For a browser, which tells of a lost context by itself, and in which reading back holds up every frame.
  void skipChecks() { isChecking_ = false; }

  // The trace must last as long as shapes are prepared from it.
  void show(const Trace& trace);
  // Makes the tiles that the last call's shapes did not have. Then checks all of them, old and new. If interop
  // fails or its tiles are wrong, this and all later calls read back instead. Fails if OpenGL has no room or does not
  // keep what it is sent, and then nothing may be drawn.
  Result<Done> prepare(std::span<const CellsShape> shapes, double scale);

  // Whether OpenGL still has the prepared tiles.
  bool areIntact();
  // The last prepare() failed in a way that the driver may get over in a few frames.
  bool wantsAnotherFrame() const;

  Route route() const { return route_; }
  // Interop was in use, and gave OpenGL other texels than the device's.
  bool wasInteropWrong() const { return wasInteropWrong_; }
  // For Route::ReadBack.
  const std::string& whyNoInterop() const { return whyNoInterop_; }

  // Where a prepared shape's tile lies: on screen, and in which atlas from which texel on.
  struct Place {
    PlacedTile placed;
    bool isOnDevice = false;
    int firstTexel = 0;
  };
  // Binds the texels of a prepared shape to texture unit 0.
  const Place& bind(size_t shape) const;

 private:
  struct Atlases {
    HostAtlas host;
    // Null until a run on the GPU is shown, and without interop.
    std::unique_ptr<DeviceAtlas> device;
    TexelCheck check;
  };

  void fill(std::span<const CellsShape> shapes, double scale);
  void giveUpInterop(std::string reason);

  MakeDeviceAtlas makeDeviceAtlas_;
  const Trace* trace_ = nullptr;
  std::unique_ptr<Atlases> atlases_ = std::make_unique<Atlases>();
  std::vector<Place> places_;
  Route route_ = Route::Model;
  bool isChecking_ = true;
  bool wasInteropWrong_ = false;
  int framesLost_ = 0;
  std::string whyNoInterop_;
};

}  // namespace pitchlab
