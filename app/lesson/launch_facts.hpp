#pragma once

#include "app/figure/figure_spec.hpp"
#include "core/engine/module/compiler.hpp"

// What a lesson can state about a launch: its traffic, its block at a moment, and the copies beside it. All here throws
// InputError.
namespace pitchlab {

inline bool looksInside(const FigureSpec& view) { return !view.moment.empty() || !view.why.empty(); }
// Runs the view's block again, and goes to the moment or the value that the view names.
ThreadView threadsInside(const FigureSpec& view, std::shared_ptr<const Subject> subject, Compiler& compiler,
                         const std::stop_token& stop = {});

// Of "sectors loads", "block barriers" and the like. Empty for any other expression.
std::optional<int64_t> factOfLaunch(std::string_view expression, const Subject& subject, const InsideView& inside);
// At the moment on show. Empty if nothing has written the cell yet.
std::optional<double> valueOfSharedCell(EventPlace cell, const Subject& subject, const InsideView& inside);

}  // namespace pitchlab
