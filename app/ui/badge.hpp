#pragma once

#include "app/picture/subject.hpp"
#include "app/render/shown_buffers.hpp"
#include "app/ui/runner.hpp"

namespace pitchlab {

// Says what made the picture that is on screen.
struct Badge {
  std::string text;
  std::string explanation;
  Colour ink;
  Colour fill;
};

Badge badgeFor(const Subject* subject, const Runner& runner, const ShownBuffers& buffers);

}  // namespace pitchlab
