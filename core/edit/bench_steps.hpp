#pragma once

#include "core/edit/bench.hpp"

// Writes the steps of a bench.
namespace pitchlab {

// A BenchMatrix as a scene spells it.
struct MatrixText {
  std::string name;
  Home home = Home::Host;
  ElementType type;
  std::string width;
  std::string height;
  // The variable or define that holds the pitch of a padded matrix.
  std::string pitchName;

  bool isOnHost() const { return home == Home::Host || home == Home::Pinned; }
  std::string rowBytes() const;
  std::string pitch() const { return pitchName.empty() ? rowBytes() : pitchName; }
};

Step allocationStep(const MatrixText& matrix);

// Copies the whole source to the destination's upper left corner.
Step copyStep(CopyCall call, const MatrixText& source, const MatrixText& destination);

// Points a cudaCreateTextureObject step at the whole matrix, and leaves how it samples alone.
void setTextureResource(Step& texture, const MatrixText& matrix);

// Changes the read mode, or failing that the filter, where CUDA would refuse them for the type.
void suitSamplingToType(Step& texture, const ElementType& type);

}  // namespace pitchlab
