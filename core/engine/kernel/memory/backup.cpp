#include "core/engine/kernel/memory/backup.hpp"

#include <thread>

namespace pitchlab {

Backup::Backup(Bytes size) : size_(size.asSize()), states_(size_ / kPage + 1), bytes_(size_) {
  for (ZeroedArray<uint8_t>& flags : flags_) flags = ZeroedArray<uint8_t>(size_ / 8 + 1);
}

void Backup::keepPage(const BufferBytes& live, size_t page) {
  uint8_t state = Untouched;
  if (!stateOf(page).compare_exchange_strong(state, BeingKept)) {
    while (stateOf(page).load() != Kept) std::this_thread::yield();
    return;
  }
  const size_t start = page * kPage;
  const size_t count = std::min(kPage, size_ - start);
  for (size_t flag = 0; flag < flags_.size(); ++flag) {
    if (live.flags.at(flag) == nullptr) continue;
    const uint8_t* first = live.flags.at(flag) + start / 8;
    const size_t flagBytes = (count + 7) / 8;
    const bool areAllClear = *first == 0 && std::memcmp(first, first + 1, flagBytes - 1) == 0;
    if (areAllClear) continue;
    std::memcpy(flags_.at(flag).data() + start / 8, first, flagBytes);
    if (flag == BufferBytes::Written) std::memcpy(bytes_.data() + start, live.bytes + start, count);
  }
  stateOf(page).store(Kept, std::memory_order_release);
}

void Backup::restoreInto(Contents& contents) const {
  const BufferBytes live = BufferBytes::of(contents);
  for (size_t page = 0; page < states_.size(); ++page) {
    if (states_[page] != Kept) continue;
    const size_t start = page * kPage;
    const size_t count = std::min(kPage, size_ - start);
    std::memcpy(contents.at(bytesOf(start)), bytes_.data() + start, count);
    for (size_t flag = 0; flag < flags_.size(); ++flag) {
      if (live.flags.at(flag) != nullptr)
        std::memcpy(live.flags.at(flag) + start / 8, flags_.at(flag).data() + start / 8, (count + 7) / 8);
    }
  }
}

}  // namespace pitchlab
