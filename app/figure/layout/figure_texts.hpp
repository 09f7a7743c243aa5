#pragma once

#include "app/figure/shown_step.hpp"

// What a figure says in words, which a tutorial repeats as text.
namespace pitchlab {

std::string titleOf(const Scene& scene, const FigureSpec& spec);
// The step's number and its call, as a heading.
std::string numberedTitleOf(const Scene& scene, size_t step);
// "Step 3 of 5: cudaMemcpy2D src → dst"
std::string subtitleOf(const Scene& scene, const FigureSpec& spec);
std::string noteOf(const Scene& scene, const FigureSpec& spec);
// The step's findings and its summary, as far as their panels are on.
std::vector<Remark> remarksOf(const ShownStep& shown, const Panels& panels);
// "error · wrong-pitch · Fix: Write pitch"
std::string findingLabel(const Finding& finding);
// For those who cannot see the figure.
std::string altTextOf(const FigureSpec& spec, std::span<const ShownStep> shownSteps);

// The step's lines, ending with its outcome as a comment.
Code codeWithOutcome(const Subject& subject);

// Which lines of a scene's source a figure or a tutorial shows. They count from 0.
struct LineRange {
  size_t first = 0;
  // One past the last.
  size_t end = 0;

  size_t size() const { return end - first; }
  bool holds(size_t line) const { return line >= first && line < end; }
};

// The lines that a figure may publish: all of a scene's own source, but of a recorded program only the kernel that the
// step launches.
LineRange publicLinesOf(const Subject& subject);

// As many of them as fit in a figure, around the one that matters most.
LineRange figureLinesOf(const Subject& subject, int currentLine = 0);

struct Provenance {
  std::string text;
  bool isWarning = false;
};
// The stamp's text: what made the bytes. A step that stayed off the GPU is never passed off as the GPU's.
Provenance provenanceOf(std::span<const ShownStep> shownSteps, bool usesInterop);

}  // namespace pitchlab
