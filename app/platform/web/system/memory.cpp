#include <emscripten/heap.h>
#include <malloc.h>
#include <unistd.h>
#include <cstdlib>
#include <cstring>
#include <new>
#include "core/base/free_memory.hpp"
#include "core/base/turns.hpp"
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
  std::unique_ptr<void, FreeZeroed> memory(std::malloc(std::max<size_t>(count * itemSize, 1)));
  if (!memory) throw std::bad_alloc();
  // Unlike a system, a browser has no pages that are zero until they are touched.
  MemoryTurns().inPieces(count * itemSize, [&](size_t done, size_t size) {
    std::memset(static_cast<char*>(memory.get()) + done, 0, size);
  });
  return memory;
}

}  // namespace pitchlab
