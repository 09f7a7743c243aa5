#include "core/base/packed_bytes.hpp"

#include <zlib.h>

#include <algorithm>
#include <memory>

#include "core/base/free_memory.hpp"
#include "core/base/result.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

std::string toBase64(std::span<const uint8_t> bytes) {
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const size_t count = std::min<size_t>(3, bytes.size() - at);
    uint32_t bits = 0;
    for (size_t i = 0; i < count; ++i) bits |= uint32_t{bytes[at + i]} << (16 - 8 * i);
    for (size_t i = 0; i < 4; ++i) text += i <= count ? kDigits[bits >> (18 - 6 * i) & 63U] : '=';
  }
  return text;
}

std::vector<uint8_t> fromBase64(std::string_view text) {
  std::vector<uint8_t> bytes;
  uint32_t bits = 0;
  unsigned held = 0;
  for (const char c : text.substr(0, text.find_last_not_of('=') + 1)) {
    const size_t digit = kDigits.find(c);
    if (digit == std::string_view::npos) throw InputError(tr("scene.damaged_bytes"));
    bits = bits << 6U | static_cast<uint32_t>(digit);
    held += 6;
    if (held < 8) continue;
    held -= 8;
    bytes.push_back(static_cast<uint8_t>(bits >> held));
  }
  return bytes;
}

}  // namespace

std::string packedBytes(std::span<const uint8_t> bytes) {
  // The stream, and its digits on their way into a file.
  requireMemory(Bytes(std::ssize(bytes)) * 6);
  uLongf size = compressBound(bytes.size());
  std::vector<uint8_t> stream(size);
  if (compress2(stream.data(), &size, bytes.data(), bytes.size(), Z_BEST_SPEED) != Z_OK) throw std::bad_alloc();
  return toBase64(std::span(stream).first(size));
}

std::vector<uint8_t> unpackedBytes(std::string_view text, Bytes limit) {
  std::vector<uint8_t> input = fromBase64(text);
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> ending(&stream, inflateEnd);
  stream.next_in = input.data();
  stream.avail_in = static_cast<uInt>(input.size());
  std::vector<uint8_t> bytes;
  for (int status = Z_OK; status != Z_STREAM_END;) {
    const Bytes room = std::min(Bytes(2 * std::ssize(bytes) + 4096), limit + Bytes(1));
    requireMemory(room);
    bytes.resize(room.asSize());
    stream.next_out = &bytes[stream.total_out];
    stream.avail_out = static_cast<uInt>(bytes.size() - stream.total_out);
    status = inflate(&stream, Z_NO_FLUSH);
    if (stream.total_out > limit.asSize()) throw InputError(tr("limit.unpacked", bytesText(limit)));
    if (status != Z_STREAM_END && (status != Z_OK || stream.avail_out > 0)) throw InputError(tr("scene.damaged_bytes"));
  }
  bytes.resize(stream.total_out);
  return bytes;
}

uint64_t checksumOf(std::string_view bytes) {
  const auto* first = reinterpret_cast<const Bytef*>(std::to_address(bytes.begin()));
  return uint64_t{bytes.size()} << 32U | crc32_z(0, first, bytes.size());
}

}  // namespace pitchlab
