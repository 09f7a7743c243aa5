#include <algorithm>

#include "core/base/text.hpp"
#include "core/language/old_code/old_code_scan.hpp"

namespace pitchlab {

OldCodeScan::OldCodeScan(std::string_view text) : code_(liveCodeOf(text)) {
  for (size_t at = 0; at < size(); ++at) {
    if (word(at - 1) == "define" && word(at - 2) == "#") macros_.emplace(word(at));
    if (isDeclaration(at)) declared_.emplace(word(at));
  }
}

bool OldCodeScan::isDeclaration(size_t at) const {
  if (!isName(at)) return false;
  if (word(at - 1) == "*") return isAmong(word(at - 2), "char void");
  // A macro's body follows its name, and a directive's word its #.
  return isName(at - 1) && !isAmong(word(at - 1), "return else do case") && !isAmong(word(at - 2), "define #");
}

bool OldCodeScan::isCall(size_t at) const {
  return word(at + 1) == "(" && !isAmong(word(at - 1), ". ->") && !isOwn(word(at));
}

std::vector<std::string> OldCodeScan::arguments(size_t open) const {
  std::vector<std::string> texts;
  for (const Tokens argument : argumentsAt(tokens(), open)) texts.push_back(excerpt(spelled(argument)));
  return texts;
}

void OldCodeScan::noteOnce(size_t at, std::string_view subject, std::string text) {
  if (noted_.emplace(subject).second) note(at, std::move(text));
}

void OldCodeScan::replace(size_t first, size_t last, std::string text) {
  const size_t start = code_.offsets[first];
  found.edits.push_back({start, code_.offsets[last] + word(last).size() - start, std::move(text)});
}

std::string callText(std::string_view function, const std::vector<std::string>& arguments) {
  return std::string(function) + "(" + joined(arguments, ", ") + ")";
}

OldCode oldCodeIn(std::string_view text, const std::vector<std::string>& files) {
  OldCodeScan scan(text);
  findReferences(scan);
  findRemovedCuda(scan);
  findWindowsCode(scan, files);
  std::ranges::stable_sort(scan.found.notes, {}, &OldCode::Note::line);
  std::ranges::stable_sort(scan.found.edits, {},
                           [](const OldCode::Edit& edit) { return std::pair(edit.offset, edit.length); });
  return std::move(scan.found);
}

}  // namespace pitchlab
