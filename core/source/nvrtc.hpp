#pragma once

#include <string>
#include <vector>

#include "core/base/result.hpp"

namespace pitchlab {

struct Compilation {
  bool succeeded = false;
  std::string log;
  std::string ptx;
  // The mangled name of each expression that was asked for.
  std::vector<std::string> loweredNames;
};

// Compiles CUDA C++ to PTX, which needs no GPU. Fails only if NVRTC cannot be loaded.
// NVRTC reads any file that the text includes, so a user's text must pass withoutIncludes() first.
Result<Compilation> compileToPtx(const std::string& text, const std::vector<std::string>& nameExpressions = {});

// Loads NVRTC, and gives its version or why it is missing.
Result<std::string> nvrtcVersionText();

}  // namespace pitchlab
