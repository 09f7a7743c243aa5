#pragma once

#include "core/backends/recorder/api/api.hpp"

// What the two files of cuBLAS's functions share. Pitchlab itself is built without that library's headers.
namespace pitchlab::cublas {

// The values of cublasStatus_t.
inline constexpr int kSuccess = 0;
inline constexpr int kNotInitialized = 1;
inline constexpr int kInvalidValue = 7;
inline constexpr int kMappingError = 11;
inline constexpr int kExecutionFailed = 13;

// Ends a call with one of those, where a Refusal has one of CUDA's.
class CublasRefusal : public Refusal {
 public:
  using Refusal::Refusal;
};

// An int argument in the program's words, or else as a number.
std::string wordsOfInteger(ApiCall& call, size_t argument);

// The handle in the first argument. Refuses any other value.
ApiState::CublasHandle& handleOf(ApiCall& call);

// Adds the step of one of the routines in cublasCalls(), and gives its status.
uint64_t runRoutine(ApiCall& call);

}  // namespace pitchlab::cublas
