#pragma once

#include "core/analysis/account/describe.hpp"
#include "core/analysis/subject/subject.hpp"
#include "core/engine/kernel/steps/block_steps.hpp"

namespace pitchlab {

// Names the cells that a block touches as its source does, and reads their values.
struct Places {
  const Subject& subject;
  const BlockSteps& block;
  Radix radix = Radix::Decimal;

  // "tile[3][5]" or "in[69]"
  std::string nameOf(EventPlace place, Bytes size = Bytes(1)) const;
  bool isOutside(const MemoryEvent& event) const;
  // The first byte of the number that holds this byte, and its type.
  std::pair<EventPlace, Scalar> numberAt(EventPlace place) const;
  // "tile[3][5] = 7", or the name alone where the event has no value.
  std::string withValue(const MemoryEvent& event) const;
};

std::string numberText(Scalar scalar, EventValue value, Radix radix);

}  // namespace pitchlab
