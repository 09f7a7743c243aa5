#pragma once

#include "core/edit/bench.hpp"

// The one matrix that the user draws in a scene of the workbench, be it copied, sampled or given to a kernel.
namespace pitchlab {

struct Drawing {
  ElementType type;
  int64_t width = 1;
  int64_t height = 1;
  Values values;
  bool operator==(const Drawing&) const = default;
};

// A kernel's scene has one if it begins with its only host matrix, whose sides are two defines.
std::optional<Drawing> kernelDrawingOf(const Scene& scene, const Plan& plan);
// That, or else the bench's.
std::optional<Drawing> drawingOf(const Scene& scene, const Plan& plan, const std::optional<Bench>& bench);
// For a scene that has a kernel's drawing. It keeps its type, which the kernel depends on, so the channels must agree.
Scene withKernelDrawing(Scene scene, const Drawing& drawing);

}  // namespace pitchlab
