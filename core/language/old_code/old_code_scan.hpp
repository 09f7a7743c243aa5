#pragma once

#include "core/language/old_code/live_code.hpp"
#include "core/language/old_code/old_code.hpp"

namespace pitchlab {

// A program's tokens, and what the searches for old code have found among them so far. They go by the look of the text,
// and leave alone any name that the program defines for itself.
class OldCodeScan {
 public:
  explicit OldCodeScan(std::string_view text);

  size_t size() const { return code_.tokens.size(); }
  Tokens tokens() const { return code_.tokens; }
  // Empty before the first token and after the last.
  std::string_view word(size_t at) const { return at < size() ? code_.tokens[at].text : std::string_view(); }
  bool isName(size_t at) const { return at < size() && isIdentifier(code_.tokens[at]); }
  // Whether the name there is being declared, since a type comes before it.
  bool isDeclaration(size_t at) const;
  bool isOwn(std::string_view name) const { return declared_.contains(name) || isMacro(name); }
  bool isMacro(std::string_view name) const { return macros_.contains(name); }
  // Whether the name there is called, and is neither a member nor the program's own.
  bool isCall(size_t at) const;
  // Those in the brackets that open there, fit for a message.
  std::vector<std::string> arguments(size_t open) const;

  void note(size_t at, std::string text) { found.notes.push_back({code_.tokens[at].line, std::move(text)}); }
  // Only the first note on that subject is kept.
  void noteOnce(size_t at, std::string_view subject, std::string text);
  void replace(size_t first, size_t last, std::string text);
  void insertBefore(size_t at, std::string text) { found.edits.push_back({code_.offsets[at], 0, std::move(text)}); }

  OldCode found;

 private:
  LiveCode code_;
  std::set<std::string, std::less<>> declared_;
  std::set<std::string, std::less<>> macros_;
  std::set<std::string, std::less<>> noted_;
};

// "f(a, b)"
std::string callText(std::string_view function, const std::vector<std::string>& arguments);

// Each has a file of its own.
void findReferences(OldCodeScan& scan);
void findRemovedCuda(OldCodeScan& scan);
void findWindowsCode(OldCodeScan& scan, const std::vector<std::string>& files);

}  // namespace pitchlab
