#include "core/base/packed_bytes.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>

#include "core/base/free_memory.hpp"
#include "core/base/result.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

constexpr uint8_t kNoDigit = 0xFF;
constexpr auto kValueOfDigit = [] {
  std::array<uint8_t, 256> values{};
  values.fill(kNoDigit);
  for (size_t value = 0; value < kDigits.size(); ++value)
    values[static_cast<uint8_t>(kDigits[value])] = static_cast<uint8_t>(value);
  return values;
}();

std::vector<uint8_t> fromBase64(std::string_view text) {
  std::vector<uint8_t> bytes;
  bytes.reserve(text.size() / 4 * 3 + 2);
  uint32_t bits = 0;
  // How many of the low bits are not yet part of a byte.
  unsigned held = 0;
  for (const char c : text.substr(0, text.find_last_not_of('=') + 1)) {
    const uint8_t digit = kValueOfDigit[static_cast<uint8_t>(c)];
    if (digit == kNoDigit) throw InputError(tr("scene.damaged_bytes"));
    bits = bits << 6U | digit;
    held += 6;
    if (held < 8) continue;
    held -= 8;
    bytes.push_back(static_cast<uint8_t>(bits >> held));
  }
  return bytes;
}

std::string deflated(std::span<const uint8_t> bytes, int level) {
  uLongf size = compressBound(bytes.size());
  std::string stream(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(stream.data()), &size, bytes.data(), bytes.size(), level) != Z_OK)
    throw std::bad_alloc();
  stream.resize(size);
  return stream;
}

// Measured or random floats shrink little, and trying takes seconds for each 100 MB.
bool isWorthCompressing(std::span<const uint8_t> bytes) {
  constexpr size_t kSample = size_t{1} << 20;
  if (bytes.size() < 32 * kSample) return true;
  return deflated(bytes.subspan(bytes.size() / 2, kSample), Z_BEST_SPEED).size() < kSample * 3 / 4;
}

}  // namespace

// Each 3 bytes become 4 digits of 6 bits. A last group that is short is padded with =.
std::string toBase64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const size_t count = std::min<size_t>(3, bytes.size() - at);
    uint32_t bits = 0;
    for (size_t i = 0; i < count; ++i) bits |= uint32_t{static_cast<uint8_t>(bytes[at + i])} << (16 - 8 * i);
    for (size_t i = 0; i <= count; ++i) text[at / 3 * 4 + i] = kDigits[bits >> (18 - 6 * i) & 63U];
  }
  return text;
}

std::string packedBytes(std::span<const uint8_t> bytes) {
  // The stream, and its digits on their way into a file.
  requireMemory(Bytes(std::ssize(bytes)) * 6);
  return toBase64(deflated(bytes, isWorthCompressing(bytes) ? Z_BEST_SPEED : Z_NO_COMPRESSION));
}

Bytes leastPackedSize(std::span<const uint8_t> bytes) {
  return Bytes(isWorthCompressing(bytes) ? 0 : std::ssize(bytes) / 3 * 4);
}

std::vector<uint8_t> unpackedBytes(std::string_view text, Bytes limit) {
  std::vector<uint8_t> input = fromBase64(text);
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> ending(&stream, inflateEnd);
  stream.next_in = input.data();
  stream.avail_in = static_cast<uInt>(input.size());
  std::vector<uint8_t> bytes;

  // The stream does not say how long it unpacks to, so the room doubles. One byte over the limit shows that it is too
  // long.
  for (int status = Z_OK; status != Z_STREAM_END;) {
    const Bytes room = std::min(Bytes(2 * std::ssize(bytes) + 4096), limit + Bytes(1));
    requireMemory(room);
    bytes.resize(room.asSize());
    stream.next_out = &bytes[stream.total_out];
    stream.avail_out = static_cast<uInt>(std::min<size_t>(bytes.size() - stream.total_out, UINT32_MAX));
    status = inflate(&stream, Z_NO_FLUSH);
    if (stream.total_out > limit.asSize()) throw InputError(tr("limit.unpacked", bytesText(limit)));
    if (status != Z_STREAM_END && (status != Z_OK || stream.avail_out > 0)) throw InputError(tr("scene.damaged_bytes"));
  }
  bytes.resize(stream.total_out);
  return bytes;
}

std::string tightlyPacked(std::string_view text) {
  const auto* first = reinterpret_cast<const uint8_t*>(std::to_address(text.begin()));
  return toBase64(deflated({first, text.size()}, Z_BEST_COMPRESSION));
}

std::string unpackedText(std::string_view packed, Bytes limit) {
  const std::vector<uint8_t> bytes = unpackedBytes(packed, limit);
  return {bytes.begin(), bytes.end()};
}

uint64_t checksumOf(std::string_view bytes) {
  const auto* first = reinterpret_cast<const Bytef*>(std::to_address(bytes.begin()));
  return uint64_t{bytes.size()} << 32U | crc32_z(0, first, bytes.size());
}

}  // namespace pitchlab
