#pragma once

#include <cstddef>
#include <memory>

namespace pitchlab {

// Frees what allocateZeroed gave, which is from the heap or lies inside a mapping of its own.
struct FreeZeroed {
  // 0 for memory from the heap.
  size_t mappedSize = 0;
  void* start = nullptr;
  void operator()(void* memory) const;
};
// The platform defines these. The first throws std::bad_alloc.
std::unique_ptr<void, FreeZeroed> allocateZeroed(size_t count, size_t itemSize);
// For untouched memory from elsewhere that is about to be filled. Does nothing for little.
void preferHugePages(void* memory, size_t size);

// Starts as untouched zero pages, so a large one costs only what is written.
template <class T>
class ZeroedArray {
 public:
  ZeroedArray() = default;
  // Throws std::bad_alloc.
  explicit ZeroedArray(size_t count) : items_(allocateZeroed(count + 1, sizeof(T))) {}

  // Stands for items that belong to others, and that must not be written through it.
  explicit ZeroedArray(const std::shared_ptr<const T>& borrowed) : items_(std::const_pointer_cast<T>(borrowed)) {}

  ZeroedArray(ZeroedArray&&) noexcept = default;
  ZeroedArray& operator=(ZeroedArray&&) noexcept = default;
  ~ZeroedArray() = default;
  ZeroedArray& operator=(const ZeroedArray&) = delete;

  // Another array with the very same items, not a copy of them. They last until no array has them.
  ZeroedArray share() const { return *this; }

  T* data() { return static_cast<T*>(items_.get()); }
  const T* data() const { return static_cast<const T*>(items_.get()); }

 private:
  ZeroedArray(const ZeroedArray&) = default;

  std::shared_ptr<void> items_;
};

}  // namespace pitchlab
