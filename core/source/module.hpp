#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/base/result.hpp"
#include "core/scene/element_type.hpp"

namespace pitchlab {

// A __device__ or __constant__ variable.
struct Symbol {
  std::string name;
  std::string ptxName;
  bool isConstant = false;
  Bytes size;
  // Bytes stand in for a type that scenes do not have, such as a struct.
  ElementType type;
  // Of an array, the fastest axis first.
  std::vector<int64_t> extents;
  // The bytes that follow these are zero.
  std::vector<uint8_t> initializer;
  // An initializer that holds an address is known only once the GPU has loaded it.
  bool isInitializerKnown = true;
};

// A scene's source, compiled.
struct Module {
  std::string ptx;
  std::vector<Symbol> symbols;
  bool hasKernels = false;
};

// Remembers its latest answers, since every edit plans the scene again. A failure has the compiler's first errors.
Result<std::shared_ptr<const Module>> compileSource(const std::vector<std::string>& lines);

// The variables that PTX declares, without their types, which PTX does not keep. Throws InputError.
std::vector<Symbol> symbolsInPtx(std::string_view ptx);

// The name itself if it is not mangled.
std::string demangled(const std::string& name);

}  // namespace pitchlab
