#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/units.hpp"

namespace pitchlab {

std::string toBase64(std::string_view bytes);

// Bytes as text: a zlib stream in Base64.
std::string packedBytes(std::span<const uint8_t> bytes);
// The least that such a text can take, as a sample shows it.
Bytes leastPackedSize(std::span<const uint8_t> bytes);
// Throws InputError for damage, and for more bytes than `limit`.
std::vector<uint8_t> unpackedBytes(std::string_view text, Bytes limit);

// The same two for a text that is short enough to take the best compression.
std::string tightlyPacked(std::string_view text);
std::string unpackedText(std::string_view packed, Bytes limit);

// Made of the length and the CRC-32 of the bytes, so it is the same in every version of Pitchlab. 0 for no bytes.
uint64_t checksumOf(std::string_view bytes);

}  // namespace pitchlab
