#pragma once

#include "core/base/units.hpp"

// The most that Pitchlab takes from a user, so that no input can hang it or use up the machine's memory.
namespace pitchlab::limits {

// One buffer, and all the buffers of a scene.
inline constexpr Bytes kBuffer{int64_t{8} << 30};
inline constexpr Bytes kScene{int64_t{32} << 30};
// The packed values of a scene's file, once unpacked.
inline constexpr Bytes kUnpacked{int64_t{4} << 30};
// Each side of a race.
inline constexpr Bytes kRaceBuffer{int64_t{1} << 30};
// A file that is read.
inline constexpr Bytes kFile{int64_t{256} << 20};
// Room for the largest matrix that can be imported, as packed values.
inline constexpr Bytes kSceneFile{int64_t{1} << 30};
// A kernel's source, its PTX, and NVRTC's work on it.
inline constexpr Bytes kSource{int64_t{1} << 20};
inline constexpr Bytes kPtx{int64_t{16} << 20};
// Of a program's debug build. A larger one is left out.
inline constexpr Bytes kDebugPtx{int64_t{4} << 20};
// All the PTX that a scene carries, once unpacked.
inline constexpr Bytes kCarriedKernels{int64_t{64} << 20};
// The characters of a link after its #. Some browsers take little more.
inline constexpr size_t kLink = 64'000;
inline constexpr int kCompileSeconds = 20;
inline constexpr Bytes kCompileMemory{int64_t{2} << 30};
// The steps of a scene.
inline constexpr size_t kSteps = 500'000;
// The depth of whatever is parsed by recursion: expressions, JSON and blocks.
inline constexpr int kNesting = 64;

// In instructions of a warp: for one block, which ends an endless loop early, and for all of a scene's launches.
inline constexpr int64_t kBlockInstructions = 50'000'000;
inline constexpr int64_t kSceneInstructions = 1'000'000'000;
inline constexpr int64_t kProgramBlockInstructions = 1'000'000'000;
inline constexpr int64_t kAllInstructions = 1'000'000'000'000;
inline constexpr size_t kCallDepth = 1000;
inline constexpr Bytes kKernelOutput{int64_t{1} << 20};

// For a user's program. Its time leaves out what the model takes to run its calls.
inline constexpr int kBuildSeconds = 120;
inline constexpr Bytes kBuildMemory{int64_t{4} << 30};
inline constexpr int kProgramSeconds = 100;
inline constexpr Bytes kProgramMemory{int64_t{16} << 30};
// All that its host code hands to CUDA over the whole run. Bytes that it hands over again unchanged count once.
inline constexpr Bytes kRecordedData{int64_t{16} << 30};
inline constexpr Bytes kProgramOutput{int64_t{1} << 20};
// A host array that is kept as a result's reference, and all of them together.
inline constexpr Bytes kReference{int64_t{128} << 20};
inline constexpr Bytes kReferences{int64_t{512} << 20};
inline constexpr int64_t kProgramCalls = 5'000'000;
// For a table or a picture that becomes a matrix.
inline constexpr int64_t kImportedScalars = int64_t{64} << 20;
// Drawing turns `values` into a list, which the file and each undo step must then hold.
inline constexpr int64_t kDrawnScalars = int64_t{4} << 20;

}  // namespace pitchlab::limits
