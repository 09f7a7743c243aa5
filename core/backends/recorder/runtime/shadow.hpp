#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

// What the runtime knows about each address, in a form that takes a few instructions to ask. The address space is cut
// into chunks, and only a chunk with a heap block or a guard has a Shadow. Even of that, only the parts in use take
// memory.
namespace pitchlab::runtime {

inline constexpr uint64_t kGranule = 8;
inline constexpr uint64_t kPage = 4096;
inline constexpr uint64_t kChunk = uint64_t{1} << 24;
// Programs get addresses of 47 bits.
inline constexpr uint64_t kAddressEnd = uint64_t{1} << 47;

// What a granule is. From 1 to 7, a heap block ends after that many of its bytes, and the rest is slack.
using Zone = uint8_t;
inline constexpr Zone kUsable = 0;
inline constexpr Zone kSlack = 8;
inline constexpr Zone kHeapRecords = 9;

struct Shadow {
  // The threads that may have to report a read and a write in a page, as bits.
  using Reporters = std::array<uint64_t, 2>;
  struct Page {
    Reporters reporters;
    // Gathered while the guards are replaced.
    Reporters next;
  };

  std::array<Zone, kChunk / kGranule> zones;
  std::array<Page, kChunk / kPage> pages;

  Zone& zoneAt(uint64_t address) { return zones[address % kChunk / kGranule]; }
  Page& pageAt(uint64_t address) { return pages[address % kChunk / kPage]; }
};

// Plain pointers, since malloc may be called before any constructor has run.
[[gnu::visibility("hidden")]] inline std::array<Shadow*, kAddressEnd / kChunk> shadows{};

// Null if there is nothing to know.
inline Shadow* shadowAt(uint64_t address) {
  return std::atomic_ref(shadows[address % kAddressEnd / kChunk]).load(std::memory_order_relaxed);
}
Shadow& requireShadow(uint64_t address);

inline Zone zoneAt(uint64_t address) {
  Shadow* shadow = shadowAt(address);
  return shadow != nullptr ? shadow->zoneAt(address) : kUsable;
}
// `to` starts a granule. So does `from`, unless a block ends there.
void markZone(uint64_t from, uint64_t to, Zone zone);

// Zeroed memory from the system, or null.
void* mapPages(size_t size);

}  // namespace pitchlab::runtime
