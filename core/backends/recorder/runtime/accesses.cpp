// Sees host code's loads and stores. It is compiled with -fsanitize=thread, which calls a function before each of them,
// and with -fsanitize=bounds. Those functions are defined here, and the sanitizers' own libraries are not linked.
#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>

#include "core/backends/recorder/runtime/runtime.hpp"
#include "core/backends/recorder/runtime/shadow.hpp"

namespace pitchlab::runtime {
namespace {

using protocol::Event;

// What an access meets on its way.
struct Survey {
  bool mayBeGuarded = false;
  // 0 if it stays inside.
  uint64_t firstOutside = 0;
  bool reachesRecords = false;
};

// For bytes within one page.
void surveyPage(Shadow& shadow, uint64_t from, uint64_t to, bool isWrite, Survey& survey) {
  survey.mayBeGuarded = survey.mayBeGuarded || (shadow.pageAt(from).reporters[isWrite ? 1 : 0] & threadBit) != 0;
  for (uint64_t at = from - from % kGranule; at < to; at += kGranule) {
    const Zone zone = shadow.zoneAt(at);
    if (zone == kUsable) continue;
    const uint64_t outside = std::max(from, zone < kSlack ? at + zone : at);
    if (survey.firstOutside == 0 && outside < to) survey.firstOutside = outside;
    survey.reachesRecords = survey.reachesRecords || zone == kHeapRecords;
  }
}

Survey surveyOf(uint64_t from, uint64_t to, bool isWrite) {
  Survey survey;
  while (from < to && !survey.reachesRecords) {
    Shadow* shadow = shadowAt(from);
    const uint64_t step = shadow != nullptr ? kPage : kChunk;
    const uint64_t next = from - from % step + step;
    if (shadow != nullptr) surveyPage(*shadow, from, std::min(next, to), isWrite, survey);
    from = next;
  }
  return survey;
}

// A loop overruns again and again. Only the first few hundred instructions that do so are told of.
bool isFirstOverrunBy(const void* caller) {
  static std::array<std::atomic<const void*>, 256> callers{};
  for (std::atomic<const void*>& each : callers) {
    const void* known = each.load();
    if (known == nullptr && each.compare_exchange_strong(known, caller)) return true;
    if (known == caller) return false;
  }
  return false;
}

// Programs come here billions of times, so the usual case takes three loads from the shadow and no more.
template <size_t Size, bool IsWrite>
[[gnu::always_inline]] inline void checkScalar(const void* memory) {
  const auto address = std::bit_cast<uint64_t>(memory);
  Shadow* shadow = shadowAt(address);
  if (shadow == nullptr) return;
  if (shadow->zoneAt(address) != kUsable || (shadow->pageAt(address).reporters[IsWrite ? 1 : 0] & threadBit) != 0)
      [[unlikely]]
    checkAccess(memory, Size, IsWrite, __builtin_return_address(0));
}

// What the compilers tell of an array and its index.
struct TypeDescription {
  uint16_t kind;
  // Of an integer: the logarithm of its bits, and then one bit for whether it is signed.
  uint16_t details;
  // The first of a string such as 'float [3][4]'.
  char name;
};
struct Indexing {
  const char* file;
  uint32_t line;
  uint32_t column;
  const TypeDescription* array;
  const TypeDescription* index;
};

}  // namespace

void checkAccess(const volatile void* memory, size_t size, bool isWrite, const void* caller, bool isAtomic) {
  const auto address = std::bit_cast<uint64_t>(memory);
  if (isBusy || size == 0 || address >= kAddressEnd) return;
  size = std::min(size, kAddressEnd - address);
  const Survey survey = surveyOf(address, address + size, isWrite);
  const uint64_t writes = isWrite ? 1 : 0;
  const bool doesHarm = isWrite && survey.reachesRecords;
  if (survey.firstOutside != 0 && (isFirstOverrunBy(caller) || doesHarm))
    report(Event::Overrun, {address, writes, size, survey.firstOutside, doesHarm ? 1U : 0U});
  if (!survey.mayBeGuarded) return;

  // A signal's handler must not come to the guards' lock while its own thread holds that.
  adoptThread();
  isBusy = true;
  const bool isGuarded = touchesGuard(address, size, isWrite);
  isBusy = false;
  if (isGuarded) report(Event::Access, {address, writes, size, isAtomic ? 1U : 0U});
}

// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming): the compilers have chosen these names.
#define PITCHLAB_ACCESSES(NAME, IS_WRITE)                                                                        \
  void __tsan_##NAME##1(const void* memory) { checkScalar<1, IS_WRITE>(memory); }                                \
  void __tsan_##NAME##2(const void* memory) { checkScalar<2, IS_WRITE>(memory); }                                \
  void __tsan_##NAME##4(const void* memory) { checkScalar<4, IS_WRITE>(memory); }                                \
  void __tsan_##NAME##8(const void* memory) { checkScalar<8, IS_WRITE>(memory); }                                \
  void __tsan_##NAME##16(const void* memory) { checkAccess(memory, 16, IS_WRITE, __builtin_return_address(0)); } \
  void __tsan_##NAME##_range(const void* memory, size_t size) {                                                  \
    checkAccess(memory, size, IS_WRITE, __builtin_return_address(0));                                            \
  }

extern "C" {
PITCHLAB_ACCESSES(read, false)
PITCHLAB_ACCESSES(write, true)
PITCHLAB_ACCESSES(unaligned_read, false)
PITCHLAB_ACCESSES(unaligned_write, true)
void __tsan_vptr_read(const void* memory) { checkScalar<8, false>(memory); }
void __tsan_vptr_update(const void* memory) { checkScalar<8, true>(memory); }

void __ubsan_handle_out_of_bounds(const Indexing* where, uint64_t index) {
  if (isBusy || !isFirstOverrunBy(__builtin_return_address(0))) return;
  const int spareBits = 64 - std::min(1 << (where->index->details >> 1), 64);
  const bool isSigned = (where->index->details & 1) != 0;
  if (isSigned) index = static_cast<uint64_t>(static_cast<int64_t>(index << spareBits) >> spareBits);
  const char* bracket = strchr(&where->array->name, '[');
  report(Event::BadIndex, {index, bracket != nullptr ? strtoul(bracket + 1, nullptr, 10) : 0});
}

// Of no use here. The C++ library calls those for mutexes around a lock that it makes of atomics.
void __tsan_init() {}
void __tsan_func_entry() {}
void __tsan_func_exit() {}
void __tsan_mutex_destroy() {}
void __tsan_mutex_pre_lock() {}
void __tsan_mutex_post_lock() {}
void __tsan_mutex_pre_unlock() {}
void __tsan_mutex_post_unlock() {}
void __tsan_mutex_pre_signal() {}
void __tsan_mutex_post_signal() {}
}
// NOLINTEND(*-reserved-identifier,*-identifier-naming)

}  // namespace pitchlab::runtime
