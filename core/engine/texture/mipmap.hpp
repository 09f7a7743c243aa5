#pragma once

#include <array>

#include "core/engine/memory/buffer.hpp"

// Which levels of a mipmapped array a fetch reads.
namespace pitchlab {

// What tex2D and the other functions without one pass. No bias lifts it above 0.
inline constexpr float kNoLevelOfDetail = -32;

struct LevelChoice {
  int level = 0;
  // The weight of the next level, in 256ths.
  int fraction = 0;
  bool operator==(const LevelChoice&) const = default;
};

// Level 0 alone for a texture that is not mipmapped.
LevelChoice chooseLevels(const Texture& texture, float levelOfDetail);

// For how far the coordinates move from one pixel to the next, along the screen's x and y.
float levelOfDetailFor(const Texture& texture, const Coordinate& alongX, const Coordinate& alongY);
// The GPU's may differ from that by up to this much.
inline constexpr float kLevelOfDetailError = 3.0F / 256;

// In elements, from the size of level 0.
std::array<int64_t, 3> sizeOfLevel(std::array<int64_t, 3> size, ArrayFlags flags, int level);
// The texture as it is on that level, whose texels the given buffer holds.
Texture textureOnLevel(Texture texture, int level, BufferId buffer);

}  // namespace pitchlab
