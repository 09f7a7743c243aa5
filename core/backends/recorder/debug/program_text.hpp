#pragma once

#include <map>

#include "core/backends/recorder/build/program_files.hpp"
#include "core/language/tokens.hpp"

namespace pitchlab {

// A recorded call brings only values. This finds the words that the program has for them, such as `W*sizeof(float)`.
// It goes by the look of the text alone, so each answer is a candidate that must be checked against the value.
class ProgramText {
 public:
  explicit ProgramText(const ProgramFiles& files);

  // The argument lists of the calls of a function that are nearest to the line.
  std::vector<std::vector<Tokens>> callsNear(std::string_view function, int line) const;
  // Those of calls up to the line, the latest first. A declaration such as `dim3 grid(2, 2)` is a call of `grid`.
  std::vector<std::vector<Tokens>> callsBefore(std::string_view function, int line) const;
  // The two lists of a launch: in <<< >>>, and after it.
  std::array<std::vector<Tokens>, 2> launchNear(int line) const;
  // What is assigned to a variable or a member of that name. The latest up to the line come first.
  std::vector<Tokens> valuesOf(std::string_view name, int line) const;
  // The body of each #define of that name.
  std::vector<Tokens> macrosNamed(std::string_view name) const;
  // The tokens from one line to another.
  Tokens lines(int first, int last) const;
  // Whether these tokens follow each other anywhere.
  bool has(const std::vector<std::string_view>& words) const;

 private:
  std::vector<size_t> placesOf(std::string_view word, int line) const;
  bool isFollowedBy(size_t at, std::string_view text) const {
    return at + 1 < tokens_.size() && tokens_[at + 1] == text;
  }
  Tokens expressionAt(size_t start) const;

  // Those of all files, and the indices at which each text occurs among them.
  std::vector<Token> tokens_;
  std::map<std::string, std::vector<size_t>, std::less<>> places_;
};

// The argument at that index, of each call that has one there.
std::vector<Tokens> argumentOfEach(const std::vector<std::vector<Tokens>>& calls, size_t index);

}  // namespace pitchlab
