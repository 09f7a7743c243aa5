#pragma once

#include <cstddef>
#include <cstdint>

#include "core/engine/ptx/syntax.hpp"

// How an H100 spreads the matrices of wmma and mma over the lanes of a warp.
namespace pitchlab::ptx {

// A matrix is cut into pieces of eight lines, which are its rows or its columns. Lanes 4g to 4g+3 hold a piece's line
// g, and each has a run of neighbouring elements of it. A piece takes one register, or two for the run of an
// accumulator that is not of halves.
struct Fragment {
  Type element;
  bool hasRowsAsLines = true;
  // How many pieces there are across the lines, and along them.
  size_t across = 1;
  size_t along = 1;
  size_t run = 1;
  // Whether the registers go through two pieces across before they move along.
  bool isInterleaved = true;

  size_t pieces() const { return across * along; }
  size_t registersPerPiece() const { return element.bits >= 32 ? run : 1; }
  size_t registers() const { return pieces() * registersPerPiece(); }
  size_t lineLength() const { return 4 * run * along; }
  // The first register of a piece.
  size_t registerOf(size_t acrossAt, size_t alongAt) const {
    const size_t group = isInterleaved && across > 1 ? 2 : 1;
    return ((acrossAt / group * along + alongAt) * group + acrossAt % group) * registersPerPiece();
  }
};

// Of the product of an m × k and a k × n matrix.
struct MatrixShape {
  size_t m = 0;
  size_t n = 0;
  size_t k = 0;

  // The GPU then works out the transposed product.
  bool isTransposed() const { return m < n; }

  Fragment left(Type element) const { return factor(element, true, m, true); }
  Fragment right(Type element) const { return factor(element, false, n, isTransposed()); }
  Fragment accumulator(Type element) const {
    return {element, !isTransposed(), (isTransposed() ? n : m) / 8, (isTransposed() ? m : n) / 8, 2};
  }

 private:
  Fragment factor(Type element, bool hasRowsAsLines, size_t lines, bool isInterleaved) const {
    const size_t run = element.bits < 32 ? static_cast<size_t>(32 / element.bits) : 1;
    return {element, hasRowsAsLines, lines / 8, k / (4 * run), run, isInterleaved};
  }
};

// Collective::TileProduct gives one piece of an accumulator. Its first two operands are wide registers with
// Instruction::count elements of Instruction::type: one or two pieces of each factor. The next two, and the results,
// are the lane's run of the accumulator. Instruction::target is one of these.
enum class TileSum : uint8_t { Plain, OfHalves, Saturated };

// Collective::WholeWarp may have a matrix's address and its stride in bytes as operands. They must be multiples of
// Instruction::offset and of Instruction::target, unless those are 0.

}  // namespace pitchlab::ptx
