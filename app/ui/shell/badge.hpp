#pragma once

#include "app/render/shown_buffers.hpp"
#include "core/analysis/subject/subject.hpp"
#include "core/document/runner.hpp"

namespace pitchlab {

// Says what made the picture that is on screen.
struct Badge {
  std::string text;
  std::string explanation;
  Colour ink;
  Colour fill;
};

// In a browser it is always the model.
Badge browserBadge();
Badge badgeFor(const Subject* subject, const Runner& runner, const ShownBuffers& buffers);

}  // namespace pitchlab
