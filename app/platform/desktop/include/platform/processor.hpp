#pragma once

#include <cstdint>

// For the few loops that take most of the time: a second copy uses AVX2 where the processor has it.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define PITCHLAB_WIDE_LOOPS [[gnu::flatten, gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define PITCHLAB_WIDE_LOOPS
#endif

// For the arithmetic that the GPU shares with the CPU.
#ifdef __CUDACC__
#define PITCHLAB_ANYWHERE __host__ __device__
#else
#define PITCHLAB_ANYWHERE
#endif

namespace pitchlab {

// Whether std::fma is an instruction.
inline constexpr bool kHasFusedMultiplyAdd = true;

}  // namespace pitchlab
