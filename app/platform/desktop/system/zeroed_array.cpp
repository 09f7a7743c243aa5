#include "core/base/zeroed_array.hpp"

#include <cstdlib>
#include <new>

#include <sys/mman.h>

namespace pitchlab {
namespace {

constexpr size_t kHugePage = size_t{2} << 20U;

}  // namespace

void preferHugePages(void* memory, size_t size) {
  if (std::align(kHugePage, kHugePage, memory, size) == nullptr) return;
  madvise(memory, size - size % kHugePage, MADV_HUGEPAGE);
}

void FreeZeroed::operator()(void* memory) const {
  if (mappedSize != 0) {
    munmap(start, mappedSize);
    return;
  }
  std::free(memory);
}

std::unique_ptr<void, FreeZeroed> allocateZeroed(size_t count, size_t itemSize) {
  // Huge pages save page faults, which are a fifth of a kernel's time on an image. They would waste memory in a very
  // large array, which is often used only in part, unless it holds a buffer's own bytes.
  constexpr size_t kLargestDense = size_t{65} << 20U;
  if (count >= kHugePage / itemSize && (itemSize == 1 || count <= kLargestDense / itemSize)) {
    const size_t size = count * itemSize;
    size_t room = size + kHugePage;
    const FreeZeroed mapping{room, mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)};
    if (mapping.start == MAP_FAILED) throw std::bad_alloc();
    void* aligned = mapping.start;
    std::align(kHugePage, size, aligned, room);
    preferHugePages(aligned, size);
    return {aligned, mapping};
  }
  std::unique_ptr<void, FreeZeroed> memory(std::calloc(count, itemSize));
  if (!memory) throw std::bad_alloc();
  return memory;
}

}  // namespace pitchlab
