#include "core/base/encoding.hpp"

#include <iconv.h>
#include <uchardet.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <memory>

namespace pitchlab {

std::string encodingOf(std::string_view bytes) {
  const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(), uchardet_delete);
  // Source code has few characters beyond ASCII, too few for the library's statistics unless it sees them often.
  const int readings = bytes.size() < (1U << 20U) ? 8 : 1;
  for (int reading = 0; reading < readings; ++reading)
    uchardet_handle_data(detector.get(), std::to_address(bytes.begin()), bytes.size());
  uchardet_data_end(detector.get());
  return uchardet_get_charset(detector.get());
}

std::string inUtf8(std::string_view bytes, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (std::bit_cast<intptr_t>(converter) == -1) return std::string(bytes);
  std::string text;
  char* in = const_cast<char*>(std::to_address(bytes.begin()));
  for (size_t unread = bytes.size(); unread > 0;) {
    std::array<char, 4096> piece;
    char* out = piece.data();
    size_t room = piece.size();
    const bool isStuck = iconv(converter, &in, &unread, &out, &room) == static_cast<size_t>(-1) && errno != E2BIG;
    text.append(piece.data(), out);
    if (!isStuck) continue;
    // iconv stops at a byte that is no character, and goes on once that is skipped.
    text += "\uFFFD";
    ++in;
    --unread;
  }
  iconv_close(converter);
  return text;
}

std::string replaced(std::string_view text,
                     std::initializer_list<std::pair<std::string_view, std::string_view>> pairs) {
  std::string result;
  while (!text.empty()) {
    const auto found = std::ranges::find_if(pairs, [&](const auto& pair) { return text.starts_with(pair.first); });
    result += found != pairs.end() ? found->second : text.substr(0, 1);
    text.remove_prefix(found != pairs.end() ? found->first.size() : 1);
  }
  return result;
}

std::string withNarrowPunctuation(std::string_view text) {
  return replaced(text, {{"\u3000", " "},
                         {"（", "("},
                         {"）", ")"},
                         {"，", ","},
                         {"；", ";"},
                         {"：", ":"},
                         {"。", "."},
                         {"＝", "="},
                         {"＊", "*"},
                         {"−", "-"}});
}

std::string withPlainLines(std::string text) {
  std::erase(text, '\0');
  size_t end = 0;
  for (size_t at = utf8::starts_with_bom(text) ? std::size(utf8::bom) : 0; at < text.size(); ++at) {
    // Windows ends a line with \r\n, and old Macs with \r.
    const bool isReturn = text[at] == '\r';
    if (!isReturn || text[at + 1] != '\n') text[end++] = isReturn ? '\n' : text[at];
  }
  text.resize(end);
  return text;
}

}  // namespace pitchlab
