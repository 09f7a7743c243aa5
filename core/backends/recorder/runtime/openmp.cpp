// Stands in for the functions of GCC's OpenMP library that order threads. That library waits with the kernel's futexes,
// so synchronization.cpp sees nothing of it.
#include <dlfcn.h>

#include <array>
#include <cstdint>
#include <cstdlib>

#include "core/backends/recorder/runtime/runtime.hpp"

namespace pitchlab::runtime {
namespace {

// The library's functions take at most 13 integers and pointers, and one that takes fewer ignores the rest.
#define PITCHLAB_REST_PARAMETERS \
  void *c, void *d, void *e, void *f, void *g, void *h, void *i, void *j, void *k, void *l, void *m
#define PITCHLAB_REST c, d, e, f, g, h, i, j, k, l, m
using LibraryFunction = void* (*)(void*, void*, PITCHLAB_REST_PARAMETERS);

LibraryFunction libraryFunction(LibraryFunction& known, const char* name) {
  if (known != nullptr) return known;
  // The functions for locks also have an obsolete version.
  void* found = dlvsym(RTLD_NEXT, name, "OMP_3.0");
  if (found == nullptr) found = dlsym(RTLD_NEXT, name);
  // The linker drops the library if the program uses nothing of it but what is defined here.
  if (found == nullptr) found = dlsym(dlopen("libgomp.so.1", RTLD_NOW), name);
  if (found == nullptr) abort();
  return known = reinterpret_cast<LibraryFunction>(found);
}

// A parallel region. Its last members are only addresses for releaseObject().
struct Team {
  void (*body)(void*);
  void* data;
  char start = 0;
  char end = 0;
  // Used in turn, so that a thread which is at the next barrier already hands nothing to one that is leaving this one.
  std::array<char, 2> barriers{};
};

struct Membership {
  Team* team = nullptr;
  size_t barriers = 0;
};
thread_local constinit Membership membership;

// For the sections that have no name.
char criticalSection = 0;
char atomicSection = 0;
char orderedSection = 0;

void runMember(void* handed) {
  Team& team = *static_cast<Team*>(handed);
  const Membership outer = membership;
  membership = {&team, 0};
  acquireObject(&team.start);
  team.body(team.data);
  releaseObject(&team.end);
  membership = outer;
}

// Outside a region, a barrier has only one thread.
const void* currentBarrier() {
  if (membership.team == nullptr) return &membership;
  return &membership.team->barriers[membership.barriers % 2];
}

void passBarrier() {
  acquireObject(currentBarrier());
  ++membership.barriers;
}

}  // namespace

// NOLINTBEGIN(*-identifier-naming,*-macro-parentheses): the library has chosen these names.
#define PITCHLAB_OPENMP(NAME, BEFORE, AFTER)                                   \
  void* NAME(void* first, void* second, PITCHLAB_REST_PARAMETERS) {            \
    static LibraryFunction next = nullptr;                                     \
    BEFORE;                                                                    \
    void* result = libraryFunction(next, #NAME)(first, second, PITCHLAB_REST); \
    AFTER;                                                                     \
    return result;                                                             \
  }
#define PITCHLAB_FORKS(NAME)                                                                \
  void NAME(void (*body)(void*), void* data, PITCHLAB_REST_PARAMETERS) {                    \
    static LibraryFunction next = nullptr;                                                  \
    Team team{body, data};                                                                  \
    releaseObject(&team.start);                                                             \
    libraryFunction(next, #NAME)(reinterpret_cast<void*>(runMember), &team, PITCHLAB_REST); \
    acquireObject(&team.end);                                                               \
  }
#define PITCHLAB_BARRIER(NAME) PITCHLAB_OPENMP(NAME, releaseObject(currentBarrier()), passBarrier())
#define PITCHLAB_SECTION(START, END, OBJECT)      \
  PITCHLAB_OPENMP(START, , acquireObject(OBJECT)) \
  PITCHLAB_OPENMP(END, releaseObject(OBJECT), )
// What these order is not followed.
#define PITCHLAB_ORDERS_ALL(NAME) PITCHLAB_OPENMP(NAME, orderAllThreads(), )

extern "C" {
PITCHLAB_FORKS(GOMP_parallel)
PITCHLAB_FORKS(GOMP_parallel_sections)
PITCHLAB_FORKS(GOMP_parallel_loop_static)
PITCHLAB_FORKS(GOMP_parallel_loop_dynamic)
PITCHLAB_FORKS(GOMP_parallel_loop_guided)
PITCHLAB_FORKS(GOMP_parallel_loop_runtime)
PITCHLAB_FORKS(GOMP_parallel_loop_nonmonotonic_dynamic)
PITCHLAB_FORKS(GOMP_parallel_loop_nonmonotonic_guided)
PITCHLAB_FORKS(GOMP_parallel_loop_nonmonotonic_runtime)
PITCHLAB_FORKS(GOMP_parallel_loop_maybe_nonmonotonic_runtime)

PITCHLAB_BARRIER(GOMP_barrier)
PITCHLAB_BARRIER(GOMP_barrier_cancel)
PITCHLAB_BARRIER(GOMP_loop_end)
PITCHLAB_BARRIER(GOMP_loop_end_cancel)
PITCHLAB_BARRIER(GOMP_sections_end)
PITCHLAB_BARRIER(GOMP_sections_end_cancel)

PITCHLAB_SECTION(GOMP_critical_start, GOMP_critical_end, &criticalSection)
PITCHLAB_SECTION(GOMP_critical_name_start, GOMP_critical_name_end, first)
PITCHLAB_SECTION(GOMP_atomic_start, GOMP_atomic_end, &atomicSection)
PITCHLAB_SECTION(GOMP_ordered_start, GOMP_ordered_end, &orderedSection)
PITCHLAB_SECTION(GOMP_single_copy_start, GOMP_single_copy_end, &orderedSection)
PITCHLAB_SECTION(omp_set_lock, omp_unset_lock, first)
PITCHLAB_SECTION(omp_set_nest_lock, omp_unset_nest_lock, first)
PITCHLAB_OPENMP(omp_test_lock, , acquireObject(first))
PITCHLAB_OPENMP(omp_test_nest_lock, , acquireObject(first))

PITCHLAB_ORDERS_ALL(GOMP_task)
PITCHLAB_ORDERS_ALL(GOMP_taskloop)
PITCHLAB_ORDERS_ALL(GOMP_taskloop_ull)
PITCHLAB_ORDERS_ALL(GOMP_parallel_reductions)
PITCHLAB_ORDERS_ALL(GOMP_doacross_post)
PITCHLAB_ORDERS_ALL(GOMP_doacross_ull_post)
}
// NOLINTEND(*-identifier-naming,*-macro-parentheses)

}  // namespace pitchlab::runtime
