#include "core/base/text_file.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "core/base/encoding.hpp"
#include "core/base/matching.hpp"

namespace pitchlab {
namespace {

constexpr std::string_view kByteOrderMark = "\uFEFF";

std::optional<std::string> inEncoding(std::string text, const std::string& encoding) {
  if (encoding == "UTF-8") return text;
  iconv_t converter = iconv_open(encoding.c_str(), "UTF-8");
  if (std::bit_cast<intptr_t>(converter) == -1) return std::nullopt;
  std::string bytes(4 * text.size() + 8, '\0');
  char* in = text.data();
  char* out = bytes.data();
  size_t unread = text.size();
  size_t room = bytes.size();
  // Above 0 is the number of characters that were only approximated.
  const bool isExact = iconv(converter, &in, &unread, &out, &room) == 0;
  iconv_close(converter);
  bytes.resize(bytes.size() - room);
  return isExact ? std::optional(bytes) : std::nullopt;
}

// UTF-16 or UTF-32 with the order of its bytes, under which name iconv keeps the mark as a character. Otherwise empty.
std::string wideEncodingOf(const TextFile& file) {
  if (file.encoding != "UTF-16" && file.encoding != "UTF-32") return "";
  return file.encoding + (file.bytes.starts_with("\xFF\xFE") ? "LE" : "BE");
}

std::string_view usualEnd(const std::vector<TextFile::Line>& lines) {
  const auto rarity = [&](std::string_view end) { return -std::ranges::count(lines, end, &TextFile::Line::end); };
  return std::ranges::min(std::array<std::string_view, 3>{"\n", "\r\n", "\r"}, {}, rarity);
}

// `bytes` hold `text`, in an encoding that has ASCII's line ends.
std::optional<std::string> rewritten(std::string_view bytes, const std::string& encoding, std::string_view text,
                                     std::string_view edited) {
  std::string result(bytes.starts_with(kByteOrderMark) ? kByteOrderMark : "");
  const std::vector<TextFile::Line> old = linesOfBytes(bytes.substr(result.size()));
  const std::vector<std::string_view> before = linesIn(text);
  const std::vector<std::string_view> after = linesIn(edited);
  const std::vector<int> origins = followItems(after, before);
  const std::string_view usual = usualEnd(old);
  for (size_t i = 0; i < after.size(); ++i) {
    const auto origin = static_cast<size_t>(origins[i]);
    const bool hasOrigin = origins[i] != kNoMatch && old.size() == before.size();
    const auto body = hasOrigin && before[origin] == after[i] ? std::optional(std::string(old[origin].body))
                                                              : inEncoding(std::string(after[i]), encoding);
    if (!body) return std::nullopt;
    result += *body;
    if (i + 1 < after.size()) result += hasOrigin && !old[origin].end.empty() ? old[origin].end : usual;
  }
  return result;
}

}  // namespace

std::vector<TextFile::Line> linesOfBytes(std::string_view bytes) {
  std::vector<TextFile::Line> lines;
  while (lines.empty() || !lines.back().end.empty()) {
    const size_t length = std::min(bytes.find_first_of("\r\n"), bytes.size());
    const std::string_view end = bytes.substr(length, bytes.substr(length).starts_with("\r\n") ? 2 : 1);
    lines.push_back({bytes.substr(0, length), end});
    bytes.remove_prefix(length + end.size());
  }
  return lines;
}

TextFile TextFile::of(std::string bytes) {
  std::string encoding = bytes.empty() ? "ASCII" : encodingOf(bytes);
  std::string text = withPlainLines(inUtf8(bytes, encoding));
  return {std::move(bytes), std::move(encoding), std::move(text)};
}

std::optional<TextFile> TextFile::with(const std::string& edited) const {
  const std::string wide = wideEncodingOf(*this);
  const std::string own = isUtf8() ? "UTF-8" : encoding;
  auto written =
      wide.empty() ? rewritten(bytes, own, text, edited) : rewritten(inUtf8(bytes, wide), "UTF-8", text, edited);
  if (written && !wide.empty()) written = inEncoding(*written, wide);
  if (!written) return std::nullopt;
  return TextFile{std::move(*written), own, edited};
}

TextFile TextFile::inUnicode() const { return {inUtf8(bytes, encoding), "UTF-8", text}; }

}  // namespace pitchlab
