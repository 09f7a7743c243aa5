#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/engine/ptx/lanes.hpp"
#include "core/engine/ptx/syntax.hpp"

// The instructions that only compute. Each spelling is listed, so that one which is not modelled is never taken
// for a similar one, and so that `pitchlab verify` can try them all.
namespace pitchlab::ptx {

// Works on all 32 lanes, and leaves the marks alone. The result may be one of the operands.
using Compute = void (*)(Register& result, const Register& a, const Register& b, const Register& c, const Register& d);

enum class Rounding : uint8_t { Nearest, TowardZero, Down, Up };

// One spelling of an instruction. The decoder adds the steps for .ftz and .sat.
struct Operation {
  Compute compute = nullptr;
  Type result;
  std::vector<Type> operands;
  // .ftz: denormal operands and results count as zero.
  bool flushesDenormals = false;
  // .sat: a float result is limited to [0, 1].
  bool saturates = false;
  // The GPU's result may differ in its last bits.
  bool isApproximate = false;
  // Takes the carry flag as one more operand.
  bool readsCarry = false;
  // Gives the new carry flag.
  Compute carry = nullptr;
};
using Operations = std::map<std::string, Operation, std::less<>>;

// By spelling, such as "fma.rn.ftz.f32".
const Operations& operations();

struct AtomicOperation {
  // Gives what memory then holds.
  uint64_t (*update)(uint64_t old, uint64_t b, uint64_t c) = nullptr;
  // The same for shared memory, where a sum keeps its denormals and quiets its NaNs.
  uint64_t (*updateShared)(uint64_t old, uint64_t b, uint64_t c) = nullptr;
  Type type;
  // Updates of one family, from 1 to 14, give the same in any order. Those of kOrderMatters do not.
  uint8_t family = 0;
  static constexpr uint8_t kOrderMatters = 15;
};
// By operation and type, such as "add.u32".
using Atomics = std::map<std::string, AtomicOperation, std::less<>>;
const Atomics& atomicOperations();

}  // namespace pitchlab::ptx
