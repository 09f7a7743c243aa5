#include "core/model/plan.hpp"

namespace pitchlab {

ElementType Texture::resultType() const {
  if (readMode == ReadMode::ElementType) return texel;
  return {Scalar::Float, texel.channels, texel.isVector};
}

Region Texture::region() const {
  return {offset, texel.bytesIn(Elements(size[0])), size[1], pitch, size[2], pitch * size[1]};
}

std::optional<BufferId> PlannedStep::writtenBuffer() const {
  if (const auto* transfer = as<Transfer>()) return transfer->to.buffer;
  if (const auto* fill = as<Fill>()) return fill->to.buffer;
  if (const auto* fetch = as<Fetch>()) return fetch->result;
  return std::nullopt;
}

}  // namespace pitchlab
