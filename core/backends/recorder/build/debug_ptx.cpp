#include "core/backends/recorder/build/debug_ptx.hpp"

#include <map>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/compiler.hpp"

namespace pitchlab {

std::string debugPtxToKeep(std::string_view ptx, const ProgramFiles& files) {
  const std::vector<std::string_view> lines = splitAt(ptx, "\n");
  std::map<std::string_view, std::string_view> paths = pathsOfFilesIn(lines);
  std::string text;
  for (const std::string_view line : lines) {
    const std::vector<std::string_view> words = splitAt(line, " \t,");
    if (words.empty() || words[0] == ".file" || words[0].starts_with("//")) continue;
    if (words[0] != ".loc" || words.size() < 3) {
      text.append(trimmed(line)).append("\n");
    } else if (const int own = files.lineOf(paths[words[1]], parseInteger(words[2]).value_or(0)); own > 0) {
      text += ".loc 1 " + std::to_string(own) + " 0\n";
    }
  }
  return text + "\t.file 1 \"" + std::string(kSourceName) + "\"\n";
}

std::map<std::string_view, std::string_view> pathsOfFilesIn(const std::vector<std::string_view>& lines) {
  std::map<std::string_view, std::string_view> paths;
  for (const std::string_view line : lines) {
    if (trimmed(line).starts_with(".file") && splitAt(line, "\"").size() > 1)
      paths[splitAt(line, " \t")[1]] = splitAt(line, "\"")[1];
  }
  return paths;
}

}  // namespace pitchlab
