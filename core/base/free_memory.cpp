#include "core/base/free_memory.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>

#include "core/base/text.hpp"

namespace pitchlab {
namespace {

// What stays free for the window and the system.
constexpr Bytes kReserve{int64_t{192} << 20};
// Asking the system takes some file reads, so it is done only after this much memory or time. Far less than the reserve
// can be used in between.
constexpr Bytes kAskAfter{int64_t{16} << 20};
constexpr std::chrono::milliseconds kAskEvery{10};

void require(Bytes size) {
  const Bytes available = freeMemory();
  if (size + kReserve <= available) return;
  throw OutOfMemory(
      tr("limit.free_memory", std::max<int64_t>(available.count, 0) >> 20, (size + kReserve).count >> 20));
}

}  // namespace

void requireMemory(Bytes size) {
  static std::atomic<int64_t> unasked;
  if (size < kAskAfter && unasked.fetch_add(size.count) < kAskAfter.count) return;
  unasked = 0;
  require(size);
}

void watchMemory() {
  thread_local auto askedAt = std::chrono::steady_clock::now();
  const auto now = std::chrono::steady_clock::now();
  if (now - askedAt < kAskEvery) return;
  askedAt = now;
  require(Bytes(0));
}

std::string messageOf(const std::exception& error) {
  if (dynamic_cast<const OutOfMemory*>(&error) != nullptr) return error.what();
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? tr("limit.host_memory") : error.what();
}

}  // namespace pitchlab
