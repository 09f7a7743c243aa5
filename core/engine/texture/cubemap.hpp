#pragma once

#include "core/engine/texture/texture_unit.hpp"

// A cubemap's faces are the slices +x, -x, +y, -y, +z and -z of its array.
namespace pitchlab {

// Where a direction meets the cube: normalized x and y on a face, and the face's number.
// The GPU scales the direction with a reciprocal that may be off in its last bit. `error` is by how many: -1, 0 or 1.
Coordinate placeOnCube(const Texture& texture, const Coordinate& direction, int error = 0);
// False for no direction at all, and for one whose reciprocal is no normal float. Then the face is not known.
bool isUsableDirection(const Coordinate& direction);

// For a seamless cubemap: moves the taps that lie beyond a face onto the faces next to it.
void continueOnNextFaces(const Texture& texture, Footprint& footprint);

}  // namespace pitchlab
