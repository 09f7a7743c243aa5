#pragma once

#include "core/analysis/verify/scene_draft.hpp"

namespace pitchlab {

// Makes a buffer, a texture on it and one fetch. Texels and coordinates lean towards the places where the texture unit
// rounds, flushes or overflows.
struct SamplingMaker {
  SceneDraft& draft;
  Dice& dice = draft.dice;
  DraftBuffer buffer = {};
  bool isNormalized = false;

  // Without a type, the dice choose one.
  void add(const std::optional<ElementType>& type);

  // The parts of that, all for `buffer`.
  void chooseBuffer();
  double anyFloat(int64_t style);
  Values texels();
  CallId setResource(Step& texture);
  void setSampler(Step& texture);
  double anyIndex();
  double anyCoordinate(double size);
};

}  // namespace pitchlab
