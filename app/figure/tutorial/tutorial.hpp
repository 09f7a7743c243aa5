#pragma once

#include "app/figure/figure_files.hpp"

namespace pitchlab {

// One scene's part of a tutorial.
struct Chapter {
  Scene scene;
  // Stands in for a title that the scene lacks.
  std::string fileName;
  std::vector<FigureSpec> figures;
  // For each figure, the address of its live scene. Empty for none.
  std::vector<std::string> links = {};
  // The scene's JSON, if it is too long for links and so is offered as a file.
  std::string download = {};
};

struct TutorialOptions {
  // By default that of the only chapter.
  std::string title;
  FigureFormat format = FigureFormat::Png;
  // The files that the chapters came from, which no picture may replace.
  std::vector<std::string> inputs = {};
};

// The scene's named figures and the steps that have a note, or else every step. Throws InputError.
std::vector<FigureSpec> usualFiguresOf(const Scene& scene);
// Without the panels that the page has as text, and sharp on a dense screen.
FigureSpec forTutorial(FigureSpec spec);

// Writes index.md with its pictures, and index.html, which holds its own: all files or none. Throws InputError.
void writeTutorial(FigureMaker& maker, std::span<const Chapter> chapters, const std::string& folder,
                   const TutorialOptions& options);

}  // namespace pitchlab
