#pragma once

#include "core/edit/painting.hpp"

namespace pitchlab {

struct ValueRange {
  double low = 0;
  double high = 1;
  bool operator==(const ValueRange&) const = default;
};

// Throws InputError unless both are numbers, and the first is the lower.
ValueRange colourRangeOf(std::string_view low, std::string_view high);

// Covers 0 and the matrix's finite values. A large matrix is judged by an even sample of its cells.
ValueRange valueRangeOf(const Matrix& matrix, const ElementType& type, const Contents& contents);

}  // namespace pitchlab
