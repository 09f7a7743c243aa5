#pragma once

#include "core/engine/plan.hpp"
#include "core/language/source_text.hpp"

// Turns a fix, which changes a recorded scene's steps, into edits of the program that made them. A diff that is wrong
// would be worse than none, so whatever is in doubt gives nothing.
namespace pitchlab {

// A recorded program, with its text taken apart.
struct RecordedText {
  const Scene& scene;
  const Plan& plan;
  const SourceText& source;

  int lineOf(size_t step) const { return scene.steps[step].recorded ? scene.steps[step].recorded->line : 0; }
  // The other steps that the same call in the text has made, as in a loop.
  std::vector<size_t> repeatsOf(size_t step) const;
};

// Puts `text` in the place of these bytes of the source.
struct TextEdit {
  size_t from = 0;
  size_t to = 0;
  std::string text;

  bool operator==(const TextEdit&) const = default;
};
using TextEdits = std::vector<TextEdit>;

TextEdit replacingTokens(const SourceText& source, Tokens tokens, std::string text);
// New statements get lines of their own, if the one that is there has.
TextEdit insertingBefore(const SourceText& source, Tokens statement, const std::vector<std::string>& statements);
TextEdit insertingAfter(const SourceText& source, Tokens statement, const std::vector<std::string>& statements);

// Where the program makes a step's call.
struct CallSite {
  size_t step = 0;
  // From the function's name, or a launch's <<<, to the closing bracket.
  Tokens whole;
  std::vector<Tokens> arguments;
  // Of a launch.
  std::vector<Tokens> configuration = {};
};

// Empty if it cannot be told, as when a macro's body makes the call.
std::optional<CallSite> callSiteOf(const RecordedText& program, size_t step);

// Whether the call gets this parameter as a member of a struct that was filled in beforehand.
bool isInStruct(const CallInfo& call);
// The argument that passes the parameter, or the dim3, extent or position that it is part of. Empty if there is none.
Tokens argumentFor(const CallSite& site, const CallInfo& call, const Parameter& parameter);

}  // namespace pitchlab
