#include "core/backends/recorder/runtime/shadow.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "core/backends/recorder/runtime/runtime.hpp"

namespace pitchlab::runtime {

void* mapPages(size_t size) {
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return pages != MAP_FAILED ? pages : nullptr;
}

Shadow& requireShadow(uint64_t address) {
  Shadow* known = shadowAt(address);
  if (known != nullptr) return *known;
  auto* made = static_cast<Shadow*>(mapPages(sizeof(Shadow)));
  if (made == nullptr) {
    report(protocol::Event::OutOfMemory);
    abort();
  }
  if (std::atomic_ref(shadows[address % kAddressEnd / kChunk]).compare_exchange_strong(known, made)) return *made;
  munmap(made, sizeof(Shadow));
  return *known;
}

void markZone(uint64_t from, uint64_t to, Zone zone) {
  for (uint64_t at = from - from % kGranule; at < to;) {
    const uint64_t end = std::min(at - at % kChunk + kChunk, to);
    std::memset(&requireShadow(at).zoneAt(at), zone, (end - at) / kGranule);
    at = end;
  }
  if (zone != kUsable && from % kGranule != 0) requireShadow(from).zoneAt(from) = from % kGranule;
}

}  // namespace pitchlab::runtime
