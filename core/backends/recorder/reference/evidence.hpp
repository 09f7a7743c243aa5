#pragma once

#include "core/backends/recorder/reference/host_arrays.hpp"
#include "core/engine/memory/contents.hpp"
#include "core/language/tokens.hpp"

// What tells a result's reference from any other host array of its size, and a wrong result from rounding.
namespace pitchlab {

// A ranking, with the weakest first.
enum class Evidence : uint8_t {
  // Not even worth offering.
  None,
  SameSize,
  // It has a name such as `expected`.
  Named,
  // Whatever its name, the program has used it in some other way than as the result's equal.
  Doubtful,
  // The program compares it with the result, cell by cell. That is also how it would measure a filter's effect.
  Compared,
  NamedAndCompared
};

// `code` is where the program reads the result, in its innermost frame, or empty. `isKnownToCuda` is for memory that a
// call has used, which is an input or another result far more often than a reference.
Evidence evidenceFor(const HostArray& array, const HostArray* result, Tokens code, bool isKnownToCuda);

// What the program says of its own check, by its status and its output.
enum class OwnVerdict : uint8_t { Unknown, Passed, Failed };
OwnVerdict ownVerdictOf(const Scene& scene);

// How far a result is from its reference at the worst. A ranking too.
enum class Distance : uint8_t { Close, Noticeable, Far, Unwritten, NotANumber };
// The reference's zeros do not count, since it may leave cells out that the program never checks.
Distance distanceOf(const Contents& result, Scalar scalar, const HostReference& reference);

}  // namespace pitchlab
