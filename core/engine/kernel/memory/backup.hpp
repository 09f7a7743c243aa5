#pragma once

#include "core/engine/kernel/memory/buffer_bytes.hpp"

namespace pitchlab {

// The pages of a buffer as they were before a launch stored to them. A launch works in place, and this takes it back if
// it faults. So its cost follows what it writes, and not the buffer's size. Several workers may use one at once.
class Backup {
 public:
  explicit Backup(Bytes size);

  // Must come before each store to the byte.
  void keep(const BufferBytes& live, uint64_t offset) {
    if (stateOf(offset / kPage).load(std::memory_order_acquire) != Kept) [[unlikely]]
      keepPage(live, offset / kPage);
  }
  void restoreInto(Contents& contents) const;

 private:
  static constexpr size_t kPage = size_t{16} << 10U;
  enum State : uint8_t { Untouched, BeingKept, Kept };

  std::atomic_ref<uint8_t> stateOf(size_t page) { return std::atomic_ref(states_[page]); }
  void keepPage(const BufferBytes& live, size_t page);

  size_t size_;
  std::vector<uint8_t> states_;
  // Their pages cost nothing until they are written, and one that had no value never is.
  ZeroedArray<uint8_t> bytes_;
  std::array<ZeroedArray<uint8_t>, BufferBytes::kFlags> flags_;
};

}  // namespace pitchlab
