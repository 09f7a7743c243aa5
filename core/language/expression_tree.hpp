#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/language/c_number.hpp"

namespace pitchlab {

// An arithmetic expression of C, parsed: numbers, names, sizeof, casts, the operators that change nothing, and calls of
// mathematical functions.
//
// The nodes lie in one list, each after its operands, and the root is the last. So a plain loop visits them in the
// order of evaluation, and a sum of a million terms needs no deep recursion.
struct ExpressionTree {
  enum class Operator : uint8_t {
    Number,
    Name,
    Negate,
    Not,
    Complement,
    Cast,
    Call,
    Choose,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    Unequal,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or
  };

  struct Node {
    Operator op = Operator::Number;
    // The operands, as indices of earlier nodes. One that is alone is both. Choose has a condition too.
    size_t left = 0;
    size_t right = 0;
    size_t condition = 0;
    // A Number, which is also what a sizeof becomes, has it from the start. A Name gets it from whoever evaluates.
    CNumber value = {};
    // A name, a function's name or a literal, as a view into the parsed text.
    std::string_view text = {};
    const CFunction* function = nullptr;
    Scalar castType = Scalar::Int;
  };

  std::vector<Node> nodes;
  // Why parsing stopped short, or empty. The nodes are then those before that place, so that whoever evaluates them
  // can report the leftmost mistake, whether it is one of syntax or an unknown name.
  std::string error;

  // Works out each operator's value from those of the numbers and names, and gives the root's. There must be one.
  const CNumber& evaluate();
};

ExpressionTree parseExpression(std::string_view text);

}  // namespace pitchlab
