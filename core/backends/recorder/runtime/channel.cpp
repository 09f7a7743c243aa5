// Reports a program's CUDA calls and its end to Pitchlab, and lets Pitchlab at its memory meanwhile.
#include <fcntl.h>
#include <sched.h>
#include <sys/socket.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "core/backends/recorder/runtime/lock.hpp"
#include "core/backends/recorder/runtime/runtime.hpp"
#include "core/backends/recorder/runtime/shadow.hpp"

// Each CUDA function is an entry, which ../build/linking.cpp writes. It comes here with its own address in %rax. No
// such function takes a float, so xmm0 is free for the entry's number.
static_assert(pitchlab::protocol::kEntrySize == 96);
asm(R"(
  .pushsection .text
  .weak __start_pitchlab_entries
  .globl pitchlabEntry
pitchlabEntry:
  subq __start_pitchlab_entries@GOTPCREL(%rip), %rax
  movq %rdx, %r11
  movl $96, %r10d
  xorl %edx, %edx
  divl %r10d
  movq %r11, %rdx
  movq %rax, %xmm0
  jmp pitchlabEnter

# With -rdc, a file registers its image, and hands over a function that wants the image's handle.
  .globl pitchlabRegisterLinked
pitchlabRegisterLinked:
  .cfi_startproc
  pushq %rdi
  .cfi_adjust_cfa_offset 8
  call pitchlabEntry
  popq %rsi
  .cfi_adjust_cfa_offset -8
  movq %rax, %rdi
  jmp *%rsi
  .cfi_endproc
  .popsection
)");

namespace pitchlab::runtime {
namespace {

using protocol::Event;
using protocol::Verb;

constexpr int kFramePointerRegister = 6;

// The program's threads report one at a time.
Mutex socketMutex;
// How many functions that Pitchlab has called are running, in all threads.
int callDepth = 0;
pid_t recordedProcess = 0;
// The kernel refuses a bad address where the program would crash, so copying through a pipe is a safe way to try one.
std::array<int, 2> probe{};

// `move` is send or recv. If Pitchlab has gone, there is nothing left to do.
template <class Move, class Byte>
void moveAll(const Move& move, Byte* bytes, size_t size) {
  while (size > 0) {
    const ssize_t count = move(protocol::kSocket, bytes, size, MSG_NOSIGNAL);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) _exit(EXIT_FAILURE);
    bytes += count;
    size -= static_cast<size_t>(count);
  }
}

template <class Value>
void put(const Value& value) {
  moveAll(send, reinterpret_cast<const char*>(&value), sizeof value);
}

// How many of the bytes lie before the first page that cannot be used. Writing is tried by putting a byte back where it
// came from.
uint64_t usableBytesAt(uint64_t address, uint64_t size, bool mustBeWritable) {
  for (uint64_t done = 0; done < size; done += kPage - (address + done) % kPage) {
    char* byte = std::bit_cast<char*>(address + done);
    char copy = 0;
    if (write(probe[1], byte, 1) != 1) return done;
    if (mustBeWritable && read(probe[0], byte, 1) == 1) continue;
    if (read(probe[0], &copy, 1) != 1 || mustBeWritable) return done;
  }
  return size;
}

// Without a stream, the bytes are dropped.
void receiveInto(FILE* stream, uint64_t size) {
  std::array<char, kPage> piece{};
  for (uint64_t count = 0; size > 0; size -= count) {
    count = std::min<uint64_t>(size, piece.size());
    moveAll(recv, piece.data(), count);
    if (stream != nullptr) fwrite(piece.data(), 1, count, stream);
  }
  if (stream != nullptr) fflush(stream);
}

void receiveGuards(uint64_t count) {
  const std::span guards = roomForGuards(count);
  moveAll(recv, reinterpret_cast<char*>(guards.data()), guards.size_bytes());
  replaceGuards(guards);
}

// Other threads may report meanwhile, since the function may wait for one. Pitchlab serves calls within calls, so they
// must return in the opposite order.
void callForPitchlab(uint64_t function) {
  protocol::CallArguments arguments{};
  moveAll(recv, reinterpret_cast<char*>(arguments.data()), sizeof arguments);
  const int depth = ++callDepth;
  socketMutex.unlock();
  isBusy = false;
  const uint64_t result =
      std::bit_cast<uint64_t (*)(uint64_t, uint64_t, uint64_t)>(function)(arguments[0], arguments[1], arguments[2]);
  isBusy = true;
  fflush(stdout);
  for (socketMutex.lock(); callDepth != depth; socketMutex.lock()) {
    socketMutex.unlock();
    sched_yield();
  }
  --callDepth;
  protocol::Report message{};
  message.event = Event::Return;
  message.registers = {result};
  stamp(message);
  put(message);
}

// Carries out orders until the one to resume, and gives its result.
uint64_t obey() {
  while (true) {
    protocol::Order order{};
    moveAll(recv, reinterpret_cast<char*>(&order), sizeof order);
    char* memory = std::bit_cast<char*>(order.address);
    switch (order.verb) {
      case Verb::Resume: return order.address;
      case Verb::Read:
        order.size = usableBytesAt(order.address, order.size, false);
        put(order.size);
        moveAll(send, memory, order.size);
        break;
      case Verb::Write: {
        const bool isWritable = usableBytesAt(order.address, order.size, true) == order.size;
        if (isWritable) {
          moveAll(recv, memory, order.size);
        } else {
          receiveInto(nullptr, order.size);
        }
        put(uint64_t{isWritable ? 1U : 0U});
        break;
      }
      case Verb::Print: receiveInto(stdout, order.size); break;
      case Verb::Allocate: put(allocateBlock(order.size)); break;
      case Verb::Find:
      case Verb::Watch: put(findBlock(order.address, order.verb == Verb::Watch)); break;
      case Verb::FindNear: put(findBlockNear(order.address)); break;
      case Verb::Release: releaseBlock(order.address); break;
      case Verb::Guard: receiveGuards(order.size); break;
      case Verb::Call: callForPitchlab(order.address); break;
    }
  }
}

_Unwind_Reason_Code addFrame(_Unwind_Context* context, void* target) {
  auto& message = *static_cast<protocol::Report*>(target);
  int isInterrupted = 0;
  const uint64_t instruction = _Unwind_GetIPInfo(context, &isInterrupted);
  if (instruction == 0) return _URC_END_OF_STACK;
  // A return address may already belong to the next line.
  message.frames[message.frameCount++] = {instruction - (isInterrupted != 0 ? 0 : 1), _Unwind_GetCFA(context),
                                          _Unwind_GetGR(context, kFramePointerRegister)};
  return message.frameCount < message.frames.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// Sends the report with the call stack, and gives Pitchlab's answer.
uint64_t exchange(protocol::Report& message) {
  // The unwinder and Pitchlab's orders may allocate, which must not start a second report. Nor does a process that the
  // program has forked report.
  if (isBusy || (recordedProcess != 0 && getpid() != recordedProcess)) {
    if (message.event == Event::Call) abort();
    return 1;
  }
  const int error = errno;
  isBusy = true;
  // Output that is still buffered belongs before this event. A signal may have come while another thread holds stdout.
  if (message.event != Event::Signal || ftrylockfile(stdout) == 0) fflush(stdout);
  _Unwind_Backtrace(addFrame, &message);
  message.loadAddress = loadAddress();
  message.input = stateOfInput();
  socketMutex.lock();
  stamp(message);
  put(message);
  const uint64_t result = obey();
  socketMutex.unlock();
  isBusy = false;
  errno = error;
  return result;
}

// The handler is reset once it runs, so raising the signal again ends the program as it would have ended.
void reportSignal(int number, siginfo_t* signal, void* context) {
  const bool isWrite = (static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_ERR] & 2) != 0;
  protocol::Report message{};
  message.event = Event::Signal;
  message.number = static_cast<uint64_t>(number);
  message.registers = {std::bit_cast<uint64_t>(signal->si_addr), isWrite ? 1U : 0U};
  exchange(message);
  raise(number);
}

}  // namespace

void openChannel() {
  recordedProcess = getpid();
  adoptThread();
  fcntl(protocol::kSocket, F_SETFD, FD_CLOEXEC);
  if (pipe2(probe.data(), O_CLOEXEC | O_NONBLOCK) != 0) _exit(EXIT_FAILURE);
  // A stack of its own lets the handler tell of an overflow.
  static std::array<char, 1 << 18> spareStack;
  const stack_t stack{spareStack.data(), 0, spareStack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = reportSignal;
  action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
  // Pitchlab sends the last to learn where a program has got stuck.
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGXCPU})
    sigaction(number, &action, nullptr);
  atexit([] { report(Event::Exit); });
}

uint64_t report(Event event, const std::array<uint64_t, protocol::kRegisterArguments>& registers) {
  protocol::Report message{};
  message.event = event;
  message.registers = registers;
  return exchange(message);
}

// By the System V calling convention, these parameters catch those of any CUDA function.
extern "C" uint64_t pitchlabEnter(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f, double entry,
                                  protocol::StackArguments stack) {
  protocol::Report message{Event::Call, std::bit_cast<uint64_t>(entry), {a, b, c, d, e, f}, stack, 0, {}, 0, 0, {}};
  return exchange(message);
}

}  // namespace pitchlab::runtime
