#pragma once

#include "core/analysis/findings/edits/call_site.hpp"

namespace pitchlab {

// Writes a scene's expressions as the program's C++, for one place in its text. A scene's name may be used there only
// if it is sure to mean the same: because the call itself passes it, or because the program gives it just one value.
class CallWords {
 public:
  // For text that goes in at that token, which is in the call or next to it.
  CallWords(const RecordedText& program, size_t at, const CallSite* site = nullptr);
  // For text in the place of `replaced`, which works out one of the call's arguments beforehand. Of the call's words,
  // it takes only those that are there already.
  CallWords(const RecordedText& program, Tokens replaced, const CallSite& site);

  // The value `now` of a parameter. `old` is what the step had for it, which the program writes as `written`.
  std::optional<std::string> valueOf(const Parameter& parameter, const std::string& now, const std::string& old = {},
                                     Tokens written = {}) const;
  // For a variable with its members and indices, such as `streams[1]`.
  bool canName(const std::string& variable) const;

 private:
  void learn(const std::string& field, Tokens written, bool namesMemory);
  std::optional<std::string> numberOf(const std::string& expression, int depth = 0) const;
  std::optional<std::string> pointerOf(const Parameter& parameter, const std::string& pointer) const;
  std::optional<std::string> barePointer(const Parameter& parameter, const std::string& name, bool needsType) const;
  bool isConstant(const std::string& name) const;
  std::string spaced(const std::string& expression) const;

  const RecordedText& program_;
  size_t at_;
  // What the call writes for each of its fields' texts, and the names that are the same in both.
  std::map<std::string, std::string, std::less<>> numbers_;
  std::map<std::string, Tokens, std::less<>> pointers_;
  std::set<std::string, std::less<>> sharedNames_;
};

}  // namespace pitchlab
