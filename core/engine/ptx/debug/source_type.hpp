#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/language/scalar.hpp"

namespace pitchlab::ptx {

// A C++ type of device code, as a debug build describes it. PTX itself knows only bytes.
struct SourceType {
  enum class Form : uint8_t { Number, Bool, Pointer, Array, Struct };
  struct Member {
    // Empty for a base class.
    std::string name;
    Bytes offset;
    std::shared_ptr<const SourceType> type;
  };

  Form form = Form::Number;
  // Of an array, that of its innermost elements.
  std::string name;
  // 0 for an array whose size the launch gives.
  Bytes size;
  // How the bits of a number, a bool or a pointer are read.
  Scalar scalar = Scalar::UnsignedChar;
  // Of an array.
  std::shared_ptr<const SourceType> element = {};
  // In rising order.
  std::vector<Member> members = {};
};

std::shared_ptr<const SourceType> numberType(Scalar scalar);
std::shared_ptr<const SourceType> arrayType(std::shared_ptr<const SourceType> element, Bytes size);

// A part of a value, such as a cell of an array.
struct SourcePart {
  const SourceType* type = nullptr;
  Bytes offset;
  // What follows the variable's name: "[3][5].x".
  std::string path;
};

// The largest part at that offset that has at most `size` bytes, or else the number there. An array's first index may
// lie outside it, so that an access which misses the array is named too.
SourcePart partAt(const SourceType& type, Bytes offset, Bytes size = Bytes(1));
// The size of its smallest number.
Bytes smallestNumberIn(const SourceType& type);

}  // namespace pitchlab::ptx
