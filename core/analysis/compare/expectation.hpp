#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/scene/scene.hpp"

namespace pitchlab {

struct Table;

// A value is right if it is no further from the expected one than `absolute` plus `relative` times that one's size.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
  bool operator==(const Tolerance&) const = default;
};

// What a buffer was meant to hold. It goes by names, so it still means something after the program has run again.
struct Expectation {
  // A reference is a host array of a recorded program.
  enum class Kind : uint8_t { Reference, Buffer, File, Expression };

  std::string buffer;
  Kind kind = Kind::Reference;
  // The array's or the other buffer's name, the file's path, or the expression.
  std::string source;
  // What the file holds.
  std::shared_ptr<const Table> table = {};
  // Empty for one that suits the numbers.
  std::optional<Tolerance> tolerance = {};
  // The step after which the buffer is looked at. Empty for the last values that it has.
  std::optional<size_t> step = {};
  bool operator==(const Expectation&) const = default;
};

// One for each result of a recorded program and each host array that could be its reference, the likeliest first.
std::vector<Expectation> referencesIn(const Scene& scene);
// The first of those that evidently is a reference, and that its result disagreed with.
std::optional<Expectation> failedReferenceIn(const Scene& scene);

// From a text that names a reference, a buffer or a file of a matrix, or else is an expression. Reads the file. Throws
// InputError.
Expectation expectationOf(const Scene& scene, const std::string& buffer, const std::string& source);
Expectation expectationOfFile(const std::string& buffer, const std::string& path);
// Empty if both texts are. Throws InputError.
std::optional<Tolerance> toleranceOf(std::string_view absolute, std::string_view relative);

}  // namespace pitchlab
