// With -fsanitize=thread, host code calls these functions in place of its atomic instructions. Whatever memory order it
// asks for, each that writes counts as a release, and each that reads as an acquire.
#include <cstdint>

#include "core/backends/recorder/runtime/runtime.hpp"

namespace pitchlab::runtime {
namespace {

__extension__ using Word128 = unsigned __int128;

template <class Word>
Word load(volatile Word* word, const void* caller) {
  checkAccess(word, sizeof(Word), false, caller, true);
  Word value = 0;
  if constexpr (sizeof(Word) <= sizeof(uint64_t)) {
    value = __atomic_load_n(word, __ATOMIC_SEQ_CST);
  } else {
    value = __sync_val_compare_and_swap(word, value, value);
  }
  acquireObject(word);
  return value;
}

// Gives the old value.
template <class Word, class Change>
Word update(volatile Word* word, const void* caller, const Change& change) {
  checkAccess(word, sizeof(Word), true, caller, true);
  releaseObject(word);
  Word old = *word;
  while (!__sync_bool_compare_and_swap(word, old, static_cast<Word>(change(old)))) old = *word;
  acquireObject(word);
  return old;
}

template <class Word>
Word replaceIfEqual(volatile Word* word, Word expected, Word value, const void* caller) {
  return update(word, caller, [&](Word old) { return old == expected ? value : old; });
}

}  // namespace

// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming,*-macro-parentheses): the compilers have chosen these names.
#define PITCHLAB_UPDATE(BITS, WORD, NAME, RESULT)                                                        \
  WORD __tsan_atomic##BITS##_##NAME(volatile WORD* word, WORD value) {                                   \
    return update(word, __builtin_return_address(0), [&]([[maybe_unused]] WORD old) { return RESULT; }); \
  }

#define PITCHLAB_COMPARE(BITS, WORD, NAME)                                             \
  int __tsan_atomic##BITS##_##NAME(volatile WORD* word, WORD* expected, WORD value) {  \
    const WORD wanted = *expected;                                                     \
    const WORD old = replaceIfEqual(word, wanted, value, __builtin_return_address(0)); \
    if (old != wanted) *expected = old;                                                \
    return old == wanted ? 1 : 0;                                                      \
  }

#define PITCHLAB_ATOMICS(BITS, WORD)                                                                       \
  WORD __tsan_atomic##BITS##_load(volatile WORD* word) { return load(word, __builtin_return_address(0)); } \
  WORD __tsan_atomic##BITS##_compare_exchange_val(volatile WORD* word, WORD expected, WORD value) {        \
    return replaceIfEqual(word, expected, value, __builtin_return_address(0));                             \
  }                                                                                                        \
  PITCHLAB_COMPARE(BITS, WORD, compare_exchange_strong)                                                    \
  PITCHLAB_COMPARE(BITS, WORD, compare_exchange_weak)                                                      \
  PITCHLAB_UPDATE(BITS, WORD, store, value)                                                                \
  PITCHLAB_UPDATE(BITS, WORD, exchange, value)                                                             \
  PITCHLAB_UPDATE(BITS, WORD, fetch_add, old + value)                                                      \
  PITCHLAB_UPDATE(BITS, WORD, fetch_sub, old - value)                                                      \
  PITCHLAB_UPDATE(BITS, WORD, fetch_and, (old & value))                                                    \
  PITCHLAB_UPDATE(BITS, WORD, fetch_or, old | value)                                                       \
  PITCHLAB_UPDATE(BITS, WORD, fetch_xor, old ^ value)                                                      \
  PITCHLAB_UPDATE(BITS, WORD, fetch_nand, ~(old & value))

extern "C" {
PITCHLAB_ATOMICS(8, uint8_t)
PITCHLAB_ATOMICS(16, uint16_t)
PITCHLAB_ATOMICS(32, uint32_t)
PITCHLAB_ATOMICS(64, uint64_t)
PITCHLAB_ATOMICS(128, Word128)
void __tsan_atomic_thread_fence() { __sync_synchronize(); }
void __tsan_atomic_signal_fence() {}
}
// NOLINTEND(*-reserved-identifier,*-identifier-naming,*-macro-parentheses)

}  // namespace pitchlab::runtime
