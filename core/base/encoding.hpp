#pragma once

#include <string>
#include <string_view>

namespace pitchlab {

// As uchardet finds it, such as "UTF-8", "GB18030" or "WINDOWS-1252". Empty if it finds none.
std::string encodingOf(std::string_view bytes);

// Through iconv. A byte that is no character becomes U+FFFD.
std::string inUtf8(std::string_view bytes, const std::string& encoding);

// With no byte order mark, no zeros, and \n for each line end.
std::string withPlainLines(std::string text);

// All three, for a text file.
inline std::string decodedText(std::string_view file) { return withPlainLines(inUtf8(file, encodingOf(file))); }

}  // namespace pitchlab
