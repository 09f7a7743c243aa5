#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace pitchlab {

// The encoding of a text as uchardet guesses it, such as "UTF-8", "GB18030" or "WINDOWS-1252". Empty if it has no
// guess.
std::string encodingOf(std::string_view bytes);

// Converts with iconv. A byte that is no character becomes U+FFFD. In an encoding that iconv lacks, the bytes stay as
// they are.
std::string inUtf8(std::string_view bytes, const std::string& encoding);

// The text with each pair's first replaced by its second. Where several match, the earliest pair wins.
std::string replaced(std::string_view text, std::initializer_list<std::pair<std::string_view, std::string_view>> pairs);

// With ASCII for the wide spaces, brackets and punctuation that a Chinese keyboard types.
std::string withNarrowPunctuation(std::string_view text);

// With no byte order mark, no zeros, and \n for each line end.
std::string withPlainLines(std::string text);

// A text file in any encoding, as UTF-8 with plain lines.
inline std::string decodedText(std::string_view file) { return withPlainLines(inUtf8(file, encodingOf(file))); }

}  // namespace pitchlab
