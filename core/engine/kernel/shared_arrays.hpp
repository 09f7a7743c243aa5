#pragma once

#include "core/engine/operations/operations.hpp"
#include "core/engine/ptx/debug/source_type.hpp"

namespace pitchlab {

namespace ptx {
struct Program;
}

// A __shared__ variable of a launch, as the source declares it.
struct SharedArray {
  // Empty for dynamic shared memory that the kernel does not use.
  std::string name;
  Bytes size;
  // Never null. Without a debug build, a flat array of what the kernel stores in shared memory.
  std::shared_ptr<const ptx::SourceType> type;
  // An extern array, whose size the launch gives.
  bool isDynamic = false;
  // Its index among the program's variables.
  size_t variable = 0;

  // "tile[3][5]", also for an offset outside. An access of `bytes` that takes a whole struct names no member.
  std::string cellName(Bytes offset, Bytes bytes = Bytes(1)) const;
  // "float tile[32][33]"
  std::string declaration() const;
};

// By their segment of the model's addresses (see ptx::SharedSegments). The first is the dynamic one, which all extern
// arrays name.
std::vector<SharedArray> sharedArraysOf(const ptx::Program& program, const Launch& launch);

}  // namespace pitchlab
