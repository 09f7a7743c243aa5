// Stands in for malloc and its kin, so that each block's bounds are known and its fresh bytes hold the pattern for
// unwritten memory. The memory itself still comes from the C library.
#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "core/backends/recorder/runtime/lock.hpp"
#include "core/backends/recorder/runtime/runtime.hpp"
#include "core/backends/recorder/runtime/shadow.hpp"

extern "C" {
void* systemAllocate(size_t alignment, size_t size) asm("__libc_memalign");
void systemFree(void* memory) asm("__libc_free");
}

namespace pitchlab::runtime {
namespace {

constexpr size_t kUsualAlignment = 16;
// Larger blocks are left untouched, since a program may never use most of one.
constexpr size_t kLargestFilled = size_t{1} << 30;
constexpr size_t kLargestKept = size_t{1} << 20;
constexpr size_t kLargestBlock = size_t{1} << 46;
constexpr uint32_t kLiveMark = 0x50A7C41B;

// Around each block is slack, where a small overrun does no harm. Beyond that lie its header and a fence:
//   header, slack, block, slack, fence
constexpr size_t kLeastSlack = 32;
constexpr size_t kMostSlack = 2048;
constexpr size_t kFence = 16;

// All headers form one list.
struct alignas(kUsualAlignment) Header {
  Header* older;
  Header* newer;
  // What the C library or the system gave, which alignment may put before the header.
  void* start;
  size_t size;
  uint64_t caller;
  // kLiveMark until the block is freed.
  uint32_t mark;
  // Pitchlab is told when it is freed.
  bool isWatched;
};
constexpr size_t kLead = sizeof(Header) + kLeastSlack;

Mutex mutex;
Header* newest = nullptr;
// Freed blocks stay in the list for a while, so that a late use can be named.
std::array<Header*, 128> kept{};
size_t nextKept = 0;

size_t roundUp(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }
// From a block's start to the end of its fence.
size_t reachOf(size_t size) {
  return roundUp(size + std::clamp(size, kLeastSlack, kMostSlack), kUsualAlignment) + kFence;
}

Header* headerOf(void* block) { return reinterpret_cast<Header*>(static_cast<char*>(block) - kLead); }
uint64_t addressOf(const Header* header) { return std::bit_cast<uint64_t>(header) + kLead; }
uint64_t endOf(const Header* header) { return addressOf(header) + reachOf(header->size); }

protocol::Block describe(const Header* header) {
  return {addressOf(header), header->size, header->mark == kLiveMark ? 0U : 1U, header->caller - 1};
}

// Huge pages make filling a large block quicker, and Pitchlab's reading of it too.
void fillBlock(char* block, size_t size, uint32_t filler) {
  constexpr size_t kHugePage = size_t{2} << 20;
  const size_t toPage = roundUp(std::bit_cast<uint64_t>(block), kPage) - std::bit_cast<uint64_t>(block);
  if (size >= 2 * kHugePage) madvise(block + toPage, (size - toPage) / kPage * kPage, MADV_HUGEPAGE);
  std::fill_n(reinterpret_cast<uint32_t*>(block), (size + 3) / 4, filler);
}

// Makes a block of the memory that lies `lead` bytes after `start`.
void* enlist(void* start, size_t lead, size_t size, uint32_t filler, void* caller) {
  char* block = static_cast<char*>(start) + lead;
  if (size <= kLargestFilled || filler == 0) fillBlock(block, size, filler);
  Header* header = headerOf(block);
  const Lock lock(mutex);
  *header = {newest, nullptr, start, size, std::bit_cast<uint64_t>(caller), kLiveMark, false};
  if (newest != nullptr) newest->newer = header;
  newest = header;
  const uint64_t address = addressOf(header);
  markZone(address - kLead, address - kLeastSlack, kHeapRecords);
  markZone(address - kLeastSlack, address, kSlack);
  markZone(address + size, endOf(header) - kFence, kSlack);
  markZone(endOf(header) - kFence, endOf(header), kHeapRecords);
  return block;
}

void unlist(Header* header) {
  (header->newer != nullptr ? header->newer->older : newest) = header->older;
  if (header->older != nullptr) header->older->newer = header->newer;
  markZone(addressOf(header) - kLead, addressOf(header), kUsable);
  markZone(addressOf(header) + header->size, endOf(header), kUsable);
}

// Always inlined, so that the return address is that of the function which the program has called.
[[gnu::always_inline]] inline void* allocate(size_t size, size_t alignment, uint32_t filler = unwrittenPattern()) {
  alignment = std::bit_ceil(std::clamp(alignment, kUsualAlignment, kLargestBlock));
  const size_t lead = roundUp(kLead, alignment);
  void* start = size < kLargestBlock ? systemAllocate(alignment, lead + reachOf(size)) : nullptr;
  if (start != nullptr) return enlist(start, lead, size, filler, __builtin_return_address(0));
  if (size < kLargestBlock) report(protocol::Event::OutOfMemory);
  errno = ENOMEM;
  return nullptr;
}

void release(Header* header, void* caller) {
  const Lock lock(mutex);
  header->mark = 0;
  header->caller = std::bit_cast<uint64_t>(caller);
  // A small block takes the place of the one that has been kept longest, which goes instead.
  if (header->size <= kLargestKept) std::swap(header, kept[nextKept++ % kept.size()]);
  if (header == nullptr) return;
  unlist(header);
  systemFree(header->start);
}

// Pitchlab hears of a watched block and of anything that is no block, and decides whether a block really goes.
void deallocate(void* block, void* caller) {
  if (block == nullptr) return;
  Header* header = headerOf(block);
  const bool isBlock = zoneAt(std::bit_cast<uint64_t>(header)) == kHeapRecords && header->mark == kLiveMark;
  const bool isReported = !isBlock || header->isWatched;
  const bool mayGo = !isReported || report(protocol::Event::Free, {std::bit_cast<uint64_t>(block)}) != 0;
  if (mayGo && isBlock) release(header, caller);
}

}  // namespace

protocol::Block findBlock(uint64_t address, bool watches) {
  const Lock lock(mutex);
  for (Header* header = newest; header != nullptr; header = header->older) {
    // The address just past its end counts too.
    if (address < addressOf(header) || address - addressOf(header) > header->size) continue;
    header->isWatched = header->isWatched || watches;
    return describe(header);
  }
  return {};
}

protocol::Block findBlockNear(uint64_t address) {
  const Lock lock(mutex);
  for (const Header* header = newest; header != nullptr; header = header->older) {
    if (address >= addressOf(header) - kLead && address < endOf(header)) return describe(header);
  }
  return {};
}

// Pinned and managed memory has pages of its own, which can be taken away as CUDA takes them.
protocol::Block allocateBlock(uint64_t size) {
  constexpr size_t kDeviceAlignment = 512;
  void* start = mapPages(kDeviceAlignment + reachOf(size));
  if (start == nullptr) return {};
  return findBlock(std::bit_cast<uint64_t>(enlist(start, kDeviceAlignment, size, unwrittenPattern(), nullptr)), true);
}

// The addresses stay reserved, so that no later block can get them.
void releaseBlock(uint64_t address) {
  Header* header = headerOf(std::bit_cast<void*>(address));
  const Lock lock(mutex);
  unlist(header);
  const size_t length = endOf(header) - std::bit_cast<uint64_t>(header->start);
  if (mmap(header->start, length, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED) abort();
}

// The names in quotes are what programs link to.
void* plainAllocate(size_t size) asm("malloc");
void* zeroedAllocate(size_t count, size_t size) asm("calloc");
void* reallocate(void* block, size_t size) asm("realloc");
void plainFree(void* block) asm("free");
void* alignedAllocate(size_t alignment, size_t size) asm("aligned_alloc");
void* olderAlignedAllocate(size_t alignment, size_t size) asm("memalign");
void* pageAllocate(size_t size) asm("valloc");
int posixAllocate(void** block, size_t alignment, size_t size) asm("posix_memalign");
size_t usableSize(void* block) asm("malloc_usable_size");

void* plainAllocate(size_t size) { return allocate(size, kUsualAlignment); }
void plainFree(void* block) { deallocate(block, __builtin_return_address(0)); }
void* alignedAllocate(size_t alignment, size_t size) { return allocate(size, alignment); }
void* olderAlignedAllocate(size_t alignment, size_t size) { return allocate(size, alignment); }
void* pageAllocate(size_t size) { return allocate(size, 4096); }
size_t usableSize(void* block) { return block != nullptr ? headerOf(block)->size : 0; }

void* zeroedAllocate(size_t count, size_t size) {
  size_t total = 0;
  return allocate(__builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total, kUsualAlignment, 0);
}

void* reallocate(void* block, size_t size) {
  void* moved = allocate(size, kUsualAlignment);
  if (moved == nullptr || block == nullptr) return moved;
  std::memcpy(moved, block, std::min(size, headerOf(block)->size));
  deallocate(block, __builtin_return_address(0));
  return moved;
}

int posixAllocate(void** block, size_t alignment, size_t size) {
  *block = allocate(size, alignment);
  return *block != nullptr ? 0 : ENOMEM;
}

}  // namespace pitchlab::runtime
