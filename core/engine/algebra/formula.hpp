#pragma once

#include "core/engine/memory/contents.hpp"
#include "core/engine/plan.hpp"

namespace pitchlab {

// A matrix as a routine of cuBLAS uses it, after any transposition. A vector or a number is a matrix too.
struct Operand {
  // The argument that points to it.
  Slot argument{Role::Result};
  Pointer pointer;
  Scalar scalar = Scalar::Float;
  int64_t rows = 1;
  int64_t columns = 1;
  // In elements: from the pointer to row 0 of column 0, and from one row or column to the next.
  int64_t first = 0;
  int64_t rowStep = 1;
  int64_t columnStep = 0;
  // The bytes of all its elements.
  Region region;

  Bytes at(int64_t row, int64_t column) const {
    return pointer.offset + sizeOf(scalar) * (first + row * rowStep + column * columnStep);
  }
  Access access() const { return {pointer.buffer, region}; }
};

// Alpha or beta: a number that the host gave, or one that lies on the device.
struct Factor {
  double value = 0;
  std::optional<Operand> onDevice = {};

  bool isZero() const { return !onDevice && value == 0; }
};

// What every routine comes down to: result = alpha * first * second + beta * addend. An operand that the routine
// lacks, or does not read since its factor is zero, is empty.
struct Formula {
  Operand result;
  Factor alpha = {1};
  std::optional<Operand> first = {};
  std::optional<Operand> second = {};
  Factor beta = {};
  std::optional<Operand> addend = {};
  // A norm is the square root of that.
  bool takesRoot = false;

  // In the order above, and then the factors on the device.
  std::vector<Operand> inputs() const;
};

// Of any arguments, even those that cuBLAS refuses.
Formula formulaOf(const Arguments& arguments);

// A dot product or a norm that goes to the host, which waits for it.
bool returnsToHost(const Arguments& arguments);

// After the step has run: the input whose unwritten elements have left some of the result unwritten, if any.
std::optional<Operand> unwrittenInputOf(const Formula& formula, const std::vector<Contents>& memory);

}  // namespace pitchlab
