#pragma once

#include "app/figure/figure_maker.hpp"
#include "app/lesson/lesson.hpp"
#include "core/base/files.hpp"

namespace pitchlab {

extern const FileKind kSlidesFile;

// The lesson as one HTML page that loads nothing, in the theme and the language of `look`. Throws InputError, which
// names the page.
std::string slideDeckOf(const Lesson& lesson, const FigureSpec& look, FigureMaker& maker, const Backends& backends,
                        const std::stop_token& stop = {});

}  // namespace pitchlab
