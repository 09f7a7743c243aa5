#pragma once

#include "core/engine/kernel/memory/global_memory.hpp"
#include "core/engine/texture/mipmap.hpp"
#include "core/engine/texture/texture_unit.hpp"

namespace pitchlab {

// Carries out every Action::Texture. It hands a kernel's fetches to the texture unit and keeps count of where they
// fall, and finds the addresses of its surface accesses.
class TextureFetches {
 public:
  TextureFetches(Execution& execution, GlobalMemory& memory) : execution_(execution), memory_(memory) {}

  // Gives the lanes that fault.
  LaneMask fetch(const WarpInstruction& issued);

 private:
  // What the operands and texels of one lane's fetch make of its result.
  struct Sources {
    Marks marks = 0;
    Lineage lineage = 0;
  };

  bool perform(const WarpInstruction& issued, size_t lane);
  void refuse(const WarpInstruction& issued, size_t lane, TextureId id, const Problem& problem);
  const std::optional<Problem>& problemWith(TextureId id, const ptx::TextureMode& mode);
  void count(const WarpInstruction& issued, size_t lane, TextureId id, const Coordinate& at);
  void chooseLevel(const WarpInstruction& issued, size_t lane, const Texture& texture);
  LevelRead readLevel(const WarpInstruction& issued, size_t lane, const Texture& level, int share, Sources& sources);
  void sample(const WarpInstruction& issued, size_t lane, TextureId id);

  Execution& execution_;
  GlobalMemory& memory_;
  // By texture, and by whether the instruction is a surface's, its geometry and whether it has a layer.
  std::map<std::tuple<TextureId, bool, ptx::Geometry, bool>, std::optional<Problem>> problems_;
  // By texture and source line: the index in LaunchReport::textures.
  std::map<std::pair<TextureId, int>, size_t> useOnLine_;
  // Room for one fetch's levels, and for its four channels.
  std::vector<LevelRead> levels_;
  Contents result_{Bytes(16)};
};

}  // namespace pitchlab
