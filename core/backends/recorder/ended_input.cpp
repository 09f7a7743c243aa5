#include "core/backends/recorder/ended_input.hpp"

#include <algorithm>
#include <cctype>

#include "core/base/text.hpp"
#include "core/scene/host_events.hpp"

namespace pitchlab {
namespace {

// Whether a line of the source reads numbers or text from the standard input.
bool readsValues(std::string code) {
  code.erase(std::min(code.find("//"), code.size()));
  const bool hasShift = code.find(">>") != std::string::npos;
  std::ranges::replace_if(code, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, ' ');
  const std::vector<std::string_view> words = splitAt(code, " ");
  const auto has = [&](std::string_view names) {
    return std::ranges::find_first_of(words, splitAt(names, " ")) != words.end();
  };
  return has("scanf scanf_s gets gets_s") || (has("cin") && (hasShift || has("getline read"))) ||
         (has("stdin") && has("fscanf fscanf_s fgets fread getline"));
}

}  // namespace

void noteEndedInput(Session& session, protocol::Input input) {
  const std::vector<std::string> lines = session.debug.files().lines();
  const auto first = std::ranges::find_if(lines, readsValues);
  if (first == lines.end()) return;
  // The library does not tell which read it was. If there was no input, the first stands for all.
  const bool wasEmpty = input == protocol::Input::Empty;
  const bool isKnown = wasEmpty || std::ranges::count_if(lines, readsValues) == 1;
  session.note({isKnown ? static_cast<int>(first - lines.begin()) + 1 : 0, std::string(kInputStream),
                std::string(wasEmpty ? kInputWasEmpty : kInputEnded)});
}

}  // namespace pitchlab
