#pragma once

#include "app/view/drawing/picture.hpp"
#include "core/analysis/subject/subject.hpp"

namespace pitchlab {

// A figure that has been laid out, for whatever writes it. Its pictures have their own units, `scale` pixels to each.
struct Figure {
  struct Layer {
    Picture picture;
    // Whose buffers the picture's cells show, if it has any.
    std::shared_ptr<const Subject> subject;
  };

  Point size;
  double scale = 1;
  int pixelWidth = 0;
  int pixelHeight = 0;
  std::string title;
  std::string alt;
  // One for each shown step, and then the page around them.
  std::vector<Layer> layers;

  // Coordinates are cut to this box before they are written: a zoomed buffer reaches further than a float can count.
  Box surroundings(double margin) const { return Box::at({}, size).grown(margin); }
};

// What all frames of an animation share, so that nothing jumps from one to the next. In a figure's own units.
struct FigureRoom {
  double width = 0;
  double height = 0;
  double stageHeight = 0;
  // Only in a narrow figure: the source stands above the destination.
  bool stacksPanes = false;
};

}  // namespace pitchlab
