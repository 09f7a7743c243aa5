#include "core/scene/host_reference.hpp"

#include <algorithm>
#include <cstring>

namespace pitchlab {

const uint8_t* numberIn(const HostReference& reference, int64_t n) {
  return reference.bytes->data() + (sizeOf(reference.scalar) * n).count;
}

// A smaller number goes by the word that it lies in, since any byte may equal one of the pattern's.
bool isNumberWritten(const HostReference& reference, int64_t n) {
  constexpr size_t kWord = sizeof reference.unwritten;
  const size_t word = (sizeOf(reference.scalar) * n).asSize() / kWord * kWord;
  return word + kWord > reference.bytes->size() ||
         std::memcmp(reference.bytes->data() + word, &reference.unwritten, kWord) != 0;
}

bool hasValues(const HostReference& reference) {
  const int64_t count = Bytes(std::ssize(*reference.bytes)) / sizeOf(reference.scalar);
  for (int64_t n = 0; n < count; ++n) {
    if (isNumberWritten(reference, n) && loadScalar(reference.scalar, numberIn(reference, n)) != 0) return true;
  }
  return false;
}

}  // namespace pitchlab
