// Numbers the program's threads, and keeps a vector clock for each. Where it cannot be exact it orders more than the
// program does, so that no right program is blamed.
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdlib>

#include "core/backends/recorder/runtime/lock.hpp"
#include "core/backends/recorder/runtime/next_function.hpp"
#include "core/backends/recorder/runtime/runtime.hpp"

namespace pitchlab::runtime {

using protocol::kThreads;
// Its counts only ever rise, so any thread may merge it or into it without a lock.
using SharedClock = std::array<std::atomic<uint32_t>, kThreads>;

// Of mutexes, atomics and the like, by a hash of the address. Two objects that share a clock order more.
constexpr int kObjectBits = 14;
inline std::array<SharedClock, size_t{1} << kObjectBits> objects{};

namespace {

// For all threads that find no other.
constexpr uint32_t kLastNumber = kThreads - 1;

struct Thread {
  SharedClock clock;
  pthread_t handle;
  uint32_t identity;
  bool hasEnded;
};

// What a new thread is handed.
struct Start {
  void* (*function)(void*);
  void* argument;
  uint32_t number;
  uint32_t identity;
};

Mutex mutex;
std::array<Thread, kThreads> threads{};
// How many threads there have been.
std::atomic<uint32_t> identities = 0;
SharedClock reportCounts{};
std::atomic<bool> areAllOrdered = false;

thread_local constinit Thread* self = nullptr;
thread_local constinit uint32_t ownIdentity = 0;

void merge(SharedClock& into, const SharedClock& from) {
  const size_t count = std::min<size_t>(identities, kThreads);
  for (size_t i = 0; i < count; ++i) {
    const uint32_t wanted = from[i];
    uint32_t known = into[i];
    while (known < wanted && !into[i].compare_exchange_weak(known, wanted)) {
    }
  }
}

SharedClock& clockOf(const volatile void* object) {
  constexpr uint64_t kGoldenRatio = 0x9E37'79B9'7F4A'7C15;
  return objects[std::bit_cast<uint64_t>(object) * kGoldenRatio >> (64 - kObjectBits)];
}

// Needs the lock. A thread that takes over a number keeps its clock.
Start enrol(const SharedClock& after) {
  const uint32_t identity = identities++;
  const std::span own = std::span(threads).first(kLastNumber);
  const auto number = identity < kLastNumber
                          ? identity
                          : static_cast<uint32_t>(std::ranges::find(own, true, &Thread::hasEnded) - own.begin());
  Thread& thread = threads[number];
  thread.identity = identity;
  thread.hasEnded = false;
  thread.handle = {};
  merge(thread.clock, after);
  return {nullptr, nullptr, number, identity};
}

void become(const Start& start) {
  self = &threads[start.number];
  ownIdentity = start.identity;
  threadBit = uint64_t{1} << start.number;
}

void* runThread(void* handed) {
  const Start start = *static_cast<Start*>(handed);
  become(start);
  free(handed);
  return start.function(start.argument);
}

// `wait` is a form of pthread_join.
template <class Wait>
int join(pthread_t handle, const Wait& wait) {
  adoptThread();
  mutex.lock();
  const auto found = std::ranges::find(threads, handle, &Thread::handle);
  Thread& thread = found != threads.end() ? *found : threads[kLastNumber];
  const uint32_t identity = thread.identity;
  mutex.unlock();
  const int status = wait();
  if (status != 0) return status;
  const Lock lock(mutex);
  merge(self->clock, found != threads.end() ? thread.clock : reportCounts);
  if (thread.identity == identity) thread.hasEnded = true;
  return status;
}

}  // namespace

// Main, or a thread that was not made by pthread_create. Nothing tells what that follows, so it follows everything.
void adoptThread() {
  if (self != nullptr) return;
  const Lock lock(mutex);
  become(enrol(reportCounts));
}

void stamp(protocol::Report& report) {
  adoptThread();
  const auto number = static_cast<uint32_t>(self - threads.data());
  merge(self->clock, number == kLastNumber || areAllOrdered ? reportCounts : threads[kLastNumber].clock);
  report.thread = number;
  report.threadIdentity = ownIdentity;
  std::ranges::copy(self->clock, report.after.begin());
  self->clock[number] = ++reportCounts[number];
}

void orderAllThreads() { areAllOrdered = true; }

// While there is one thread there is nothing to do, since making the second orders all that came before.
void releaseObject(const volatile void* object) {
  if (identities < 2 || isBusy) return;
  adoptThread();
  merge(clockOf(object), self->clock);
}

void acquireObject(const volatile void* object) {
  if (identities < 2 || isBusy) return;
  adoptThread();
  merge(self->clock, clockOf(object));
}

// The names in quotes are what programs and their libraries link to.
int createThread(pthread_t* handle, const void* attributes, void* (*function)(void*),
                 void* argument) asm("pthread_create");
int joinThread(pthread_t handle, void** result) asm("pthread_join");
int tryToJoin(pthread_t handle, void** result) asm("pthread_tryjoin_np");
int joinInTime(pthread_t handle, void** result, const timespec* time) asm("pthread_timedjoin_np");

int createThread(pthread_t* handle, const void* attributes, void* (*function)(void*), void* argument) {
  static decltype(&createThread) next = nullptr;
  adoptThread();
  auto* start = static_cast<Start*>(malloc(sizeof(Start)));
  if (start == nullptr) return EAGAIN;
  const Lock lock(mutex);
  *start = enrol(self->clock);
  start->function = function;
  start->argument = argument;
  Thread& thread = threads[start->number];
  pthread_t made{};
  const int status = nextFunction(next, "pthread_create")(handle, attributes, runThread, start);
  if (status == 0) made = *handle;
  if (status != 0) free(start);
  // Whichever thread had this handle before has ended, even if it was never joined.
  for (Thread& earlier : threads) {
    if (status != 0 || earlier.handle != made) continue;
    earlier.handle = {};
    earlier.hasEnded = true;
  }
  thread.handle = made;
  thread.hasEnded = status != 0;
  return status;
}

int joinThread(pthread_t handle, void** result) {
  static decltype(&joinThread) next = nullptr;
  return join(handle, [&] { return nextFunction(next, "pthread_join")(handle, result); });
}

int tryToJoin(pthread_t handle, void** result) {
  static decltype(&tryToJoin) next = nullptr;
  return join(handle, [&] { return nextFunction(next, "pthread_tryjoin_np")(handle, result); });
}

int joinInTime(pthread_t handle, void** result, const timespec* time) {
  static decltype(&joinInTime) next = nullptr;
  return join(handle, [&] { return nextFunction(next, "pthread_timedjoin_np")(handle, result, time); });
}

}  // namespace pitchlab::runtime
