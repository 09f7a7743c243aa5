#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/language/element_type.hpp"
#include "core/scene/calls/arguments.hpp"
#include "core/scene/calls/region.hpp"
#include "core/scene/scene.hpp"

namespace pitchlab {

struct Symbol;

// Where memory lives. Host is pageable memory, as malloc gives it.
enum class Space : uint8_t { Host, Pinned, Device, Constant, Array };

inline bool isOnDevice(Space space) { return space != Space::Host && space != Space::Pinned; }

// How a buffer's bytes form rows. Each row is `rowBytes` of data, then padding up to `pitch`.
struct Layout {
  Bytes rowBytes;
  Bytes pitch;
  int64_t height = 1;
  int64_t depth = 1;

  Bytes slicePitch() const { return pitch * height; }
  // In all slices. With rows of no bytes, CUDA accepts any height and depth.
  int64_t rowCount() const { return saturatingMultiply(height, depth); }
  bool operator==(const Layout&) const = default;
};

// One allocation or symbol: its size, its place and its lifetime. The bytes themselves belong to a run.
struct Buffer {
  std::string name;
  ElementType type;
  Space space = Space::Host;
  Bytes size;
  // As allocated. Flat memory is one row, and an array is held row by row with no padding.
  Layout layout;
  // From the scene's `widths`, or 0.
  int64_t drawnWidth = 0;
  // Whether CUDA chose the pitch.
  bool isPitched = false;
  // Device memory that host code can reach too.
  bool isManaged = false;
  // Of the step that made it, in a recorded program.
  Shared<RecordedCall> recorded = {};
  // 1, 2 or 3 for an array. Layers and a cubemap's faces are no dimension, although they are the layout's slices.
  int dimensions = 0;
  ArrayFlags flags = {};
  // Of a mipmapped array, whose own bytes are level 0. Each other level becomes a buffer when a step first asks for it.
  std::vector<std::optional<BufferId>> levels = {};
  // Of such a level: the array that owns it, and its number.
  std::optional<BufferId> mipmap = {};
  int level = 0;
  Values values;
  int device = 0;
  // Points into the plan's module. A symbol is there before the first step, and no step creates it.
  const Symbol* symbol = nullptr;
  size_t createdAt = 0;
  std::optional<size_t> freedAt;

  bool isMipmapped() const { return !levels.empty(); }
  bool isAliveAfter(size_t step) const { return createdAt <= step && (!freedAt || *freedAt > step); }
};

// How a texture chooses among the levels of a mipmapped array.
struct Mipmapping {
  // 0 for any other texture.
  int levels = 0;
  Filter filter = Filter::Point;
  float bias = 0;
  float lowest = 0;
  float highest = 0;
  // An anisotropic texture that is not exact reads one level alone where that is near enough.
  bool isExact = false;
  int64_t anisotropy = 0;
};

// A texture object that CUDA has accepted: which bytes of a buffer are its texels, and how they are sampled.
// A surface object is one that is not sampled, but read and written as it is.
struct Texture {
  // A mipmapped array counts as an array, of which these are the texels of level 0.
  ResourceType resource = ResourceType::Array;
  BufferId buffer = 0;
  ElementType texel;
  Bytes offset;
  Bytes pitch;
  // In texels; at least 1 on an axis that the texture lacks. The last may count layers or faces.
  std::array<int64_t, 3> size{1, 1, 1};
  int dimensions = 1;
  std::array<AddressMode, 3> addressModes{};
  Filter filter = Filter::Point;
  ReadMode readMode = ReadMode::ElementType;
  bool normalizedCoords = false;
  std::array<float, 4> border{};
  ArrayFlags flags = {};
  Mipmapping mipmapping = {};
  // Whether a cubemap is filtered across the edges of its faces.
  bool isSeamless = false;
  bool isSurface = false;
  int device = 0;
  size_t createdAt = 0;

  // What a fetch returns.
  ElementType resultType() const {
    if (readMode == ReadMode::ElementType && texel.scalar != Scalar::Half) return texel;
    return {Scalar::Float, texel.channels, texel.isVector};
  }
  // The texels' bytes in the buffer. CUDA does not check that they fit.
  Region region() const { return {offset, texel.bytesIn(Elements(size[0])), size[1], pitch, size[2], pitch * size[1]}; }
};

// Some bytes of a buffer. There is no buffer if the pointer was null or wild.
struct Access {
  std::optional<BufferId> buffer;
  Region region;
};

}  // namespace pitchlab
