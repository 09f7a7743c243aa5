#include "core/source/include_guard.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr std::string_view kBlanks = " \t\v\f\r\n";

// NVRTC has the device side of these built in.
bool includesStandardHeader(std::string line) {
  static constexpr auto kHeaders = std::to_array<std::string_view>(
      {"cuda.h", "cuda_runtime.h", "device_launch_parameters.h", "stdio.h", "cstdio", "stdlib.h", "cstdlib", "stddef.h",
       "cstddef", "stdint.h", "cstdint", "math.h", "cmath", "string.h", "cstring", "assert.h", "cassert"});
  std::erase_if(line, [](char c) { return kBlanks.find(c) != std::string_view::npos; });
  return std::ranges::any_of(kHeaders, [&](std::string_view header) {
    return line == "#include<" + std::string(header) + ">" || line == "#include\"" + std::string(header) + "\"";
  });
}

// Joins lines as any compiler might, so that no keyword hides behind a backslash.
std::string spliced(std::string_view text) {
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t after = at + (text.substr(at).starts_with("?\?/") ? 3 : 1);
    if (text[at] == '\\' || after > at + 1) {
      const size_t next = std::min(text.find_first_not_of(" \t\v\f", after), text.size());
      if (next < text.size() && text[next] == '\n') {
        at = next;
        continue;
      }
    }
    result += text[at];
  }
  return result;
}

// Takes the rest of a line after its #.
bool mayNameAFile(std::string_view directive) {
  directive = trimmed(directive);
  if (directive.empty()) return false;
  // "# 1 file" is a line marker, and the compiler might take a character beyond ASCII, or its escape, for a blank.
  const auto first = static_cast<unsigned char>(directive.front());
  if (first >= 0x80 || first == '\\' || std::isdigit(first) != 0) {
    return directive.find('"') != std::string_view::npos || directive.find("include") != std::string_view::npos ||
           directive.find("/*") != std::string_view::npos;
  }
  return std::ranges::any_of(std::array{"include", "import", "embed", "line", "using", "/*"},
                             [&](std::string_view word) { return directive.starts_with(word); });
}

}  // namespace

Result<std::string> withoutIncludes(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) {
    if (!includesStandardHeader(line)) text += line;
    text += '\n';
    if (text.size() > limits::kSource.asSize()) return Failure{tr("limit.source")};
  }
  // What is checked must be what the compiler reads, so every other control character becomes a blank.
  std::ranges::replace_if(text, [](char c) { return c != '\n' && static_cast<unsigned char>(c) < ' '; }, ' ');

  const std::string joinedLines = spliced(text);
  for (const std::string_view hash : {"#", "%:", "?\?="}) {
    for (size_t at = joinedLines.find(hash); at != std::string::npos; at = joinedLines.find(hash, at + 1)) {
      const std::string_view directive =
          std::string_view(joinedLines).substr(at + hash.size(), joinedLines.find('\n', at) - at - hash.size());
      if (mayNameAFile(directive)) return Failure{tr("source.include", excerpt(directive))};
    }
  }
  return text;
}

}  // namespace pitchlab
