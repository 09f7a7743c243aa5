#pragma once

#include "app/lesson/lesson_source.hpp"
#include "app/lesson/slides/slide.hpp"

namespace pitchlab {

// What comes of reading and running one page or the challenge by itself. So a fault in one part hides none in another,
// and an edit has only its own part run again.
struct PartCheck {
  std::vector<std::string> faults;
  // For a preview. Empty if the part cannot be read.
  std::vector<Slide> slides;
};

PartCheck checkPart(const LessonSource& source, size_t index, const Backends& backends,
                    const std::stop_token& stop = {});

}  // namespace pitchlab
