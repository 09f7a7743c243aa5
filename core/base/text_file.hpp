#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pitchlab {

// A user's text file, as it is on the disk and as it is edited. An edited text is written the way that the file was:
// in its encoding, with its byte order mark and its line ends. Lines that were not edited keep their very bytes.
struct TextFile {
  // A line's bytes, and those that end it. The last line has no end.
  struct Line {
    std::string_view body;
    std::string_view end;
  };

  std::string bytes;
  std::string encoding;
  // In UTF-8, with \n for each line end.
  std::string text;

  static TextFile of(std::string bytes);
  // Empty if the encoding lacks one of the characters.
  std::optional<TextFile> with(const std::string& edited) const;
  // The same file in UTF-8.
  TextFile inUnicode() const;
  bool isUtf8() const { return encoding == "ASCII" || encoding == "UTF-8"; }
};

// For any encoding that has ASCII's line ends. The views point into `bytes`.
std::vector<TextFile::Line> linesOfBytes(std::string_view bytes);

}  // namespace pitchlab
