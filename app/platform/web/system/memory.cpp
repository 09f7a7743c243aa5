#include <emscripten/heap.h>
#include <malloc.h>
#include <unistd.h>
#include <cstdlib>
#include <new>
#include "core/base/free_memory.hpp"
#include "core/base/zeroed_array.hpp"

// A page has one heap of up to 4 GiB.
namespace pitchlab {

Bytes freeMemory(const std::filesystem::path& /*root*/) {
  // The heap never shrinks. Counting what is in use takes a walk through it, which a small one is not worth.
  constexpr size_t kSmallHeap = size_t{512} << 20U;
  const auto end = reinterpret_cast<size_t>(sbrk(0));
  const size_t used = end < kSmallHeap ? end : mallinfo().uordblks;
  return Bytes(static_cast<int64_t>(emscripten_get_heap_max() - used));
}

void preferHugePages(void* /*memory*/, size_t /*size*/) {}

void FreeZeroed::operator()(void* memory) const { std::free(memory); }

std::unique_ptr<void, FreeZeroed> allocateZeroed(size_t count, size_t itemSize) {
  std::unique_ptr<void, FreeZeroed> memory(std::calloc(count, itemSize));
  if (!memory) throw std::bad_alloc();
  return memory;
}

}  // namespace pitchlab
