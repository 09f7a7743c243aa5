#pragma once

#include <cstdint>

namespace pitchlab::ptx {

// How an instruction addresses a texture or a surface. The value is the number of coordinates within one layer, of
// which tex1Dfetch has no float one. A cubemap takes a direction.
enum class Geometry : uint8_t { Indexed = 0, OneD = 1, TwoD = 2, ThreeD = 3, Cube };

// What an Action::Texture does.
enum class TextureOperation : uint8_t {
  // Samples at a level of detail, which is 0 unless the instruction names one.
  Sample,
  // Gives one channel of each of the four texels that linear filtering would blend.
  Gather,
  // Gives the level of detail that two gradients call for.
  ChooseLevel,
  // These give the address for the load or store that follows, and whether that takes place.
  SurfaceRead,
  SurfaceWrite,
};

// What becomes of a surface access outside its array. The values are cudaSurfaceBoundaryMode's.
enum class Boundary : uint8_t { Zero, Clamp, Trap };

struct TextureMode {
  TextureOperation operation = TextureOperation::Sample;
  Geometry geometry = Geometry::Indexed;
  bool isLayered = false;
  Boundary boundary = Boundary::Trap;
  // The one that is gathered.
  uint8_t channel = 0;
};

}  // namespace pitchlab::ptx
