#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// How a user's program talks to Pitchlab. The program reports what it does and then obeys orders until it is told to
// go on. It knows nothing of CUDA: each CUDA function is an entry that reports its number and its raw arguments.
namespace pitchlab::protocol {

// The descriptor under which the program finds Pitchlab, far above those that it opens itself.
inline constexpr int kSocket = 198;
// The entries lie one after another in a section. Each has some bytes of code, and then its function's name.
inline constexpr size_t kEntrySize = 96;
inline constexpr size_t kEntryCode = 16;

// What Pitchlab writes into a program's image before it starts that.
struct Settings {
  // See kUsualUnwritten.
  uint32_t unwritten;
  // 0 in a program that was started by itself, which then runs Pitchlab with kExecuteOption.
  uint32_t isRecorded;
};
inline constexpr const char* kExecuteOption = "--execute";
// The environment's variable with the path of NVRTC's library.
inline constexpr const char* kNvrtcVariable = "PITCHLAB_NVRTC_LIBRARY";

// Device memory and handles get addresses in here, where Linux maps nothing.
inline constexpr uint64_t kFirstDeviceAddress = 0x2900'0000'0000;
inline constexpr uint64_t kDeviceAddressEnd = 0x5400'0000'0000;

// Fills fresh heap and stack memory, so that what the program never wrote can be told. As a float it is a NaN. A
// program whose own code has this number gets another.
inline constexpr uint32_t kUsualUnwritten = 0x7FC5A3E9;

// The functions that the runtime wraps with the linker's help, with spaces between them.
inline constexpr const char* kWrapped =
    "memcpy memmove memset memcmp qsort strlen strcmp strcpy strncpy fread fwrite read write puts fputs printf fprintf "
    "_ZNSi4readEPcl _ZNSo5writeEPKcl _ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc __cxa_guard_acquire "
    "__cxa_guard_release";

struct Frame {
  uint64_t instruction;
  uint64_t stackPointer;
  uint64_t framePointer;
};

enum class Event : uint8_t {
  Call,
  Free,
  Signal,
  Exit,
  OutOfMemory,
  // Host code is about to touch a Guard.
  Access,
  // Host code is about to leave a block of the heap. Each instruction reports this once, unless it would do harm.
  Overrun,
  // Host code is about to use an index that a declared array does not have. Each instruction reports this once.
  BadIndex,
  // The function of a Verb::Call has returned.
  Return,
};

// Threads have numbers: 0 for main, and then in the order in which they are made. When all but the last are used up, a
// new thread takes over the number and the count of one that has ended, and is ordered after it. If none has ended it
// gets the last number, whose threads count as ordered with all others.
inline constexpr size_t kThreads = 64;
// A number of reports for each thread.
using Clock = std::array<uint32_t, kThreads>;

// Bytes at which host code must report before it writes, and perhaps before it reads.
struct Guard {
  uint64_t from = 0;
  // One past the last.
  uint64_t to = 0;
  bool reportsReads = false;
  // A bit for each thread that need not report.
  uint64_t exemptThreads = 0;

  bool operator==(const Guard&) const = default;
};

using CallArguments = std::array<uint64_t, 3>;

inline constexpr size_t kRegisterArguments = 6;
using StackArguments = std::array<uint64_t, 12>;

// Whether a read has met the end of the standard input, after some input or with none at all.
enum class Input : uint8_t { Open, Ended, Empty };

// From the program to Pitchlab.
struct Report {
  Event event;
  // The entry, or the signal.
  uint64_t number;
  // A Call's arguments. Other events keep here what the methods below give.
  std::array<uint64_t, kRegisterArguments> registers;
  StackArguments stack;
  uint64_t frameCount;
  // The innermost first.
  std::array<Frame, 48> frames;
  // Below kThreads.
  uint32_t thread;
  // Also 0 for main and then rising, but never shared with another thread.
  uint32_t threadIdentity;
  // How many of each thread's reports the host's own synchronization orders before this one. Its own thread's count is
  // that of all its earlier reports, of every kind.
  Clock after;
  // What is added to the addresses of the debug information.
  uint64_t loadAddress = 0;
  Input input = Input::Open;

  // Of a Free, a Signal, an Access and an Overrun.
  uint64_t address() const { return registers[0]; }
  bool isWrite() const { return registers[1] != 0; }
  // Of an Access.
  bool isAtomic() const { return registers[3] != 0; }
  // Of an Access and an Overrun.
  uint64_t size() const { return registers[2]; }
  // Of an Overrun: its first byte outside, and whether it would write to the heap's own records.
  uint64_t firstOutside() const { return registers[3]; }
  bool doesHarm() const { return registers[4] != 0; }
  // Of a Return.
  uint64_t result() const { return registers[0]; }
  // Of a BadIndex. The extent is 0 for an array of variable length.
  int64_t index() const { return static_cast<int64_t>(registers[0]); }
  int64_t extent() const { return static_cast<int64_t>(registers[1]); }
};

enum class Verb : uint8_t {
  // With `address` as the call's result. After a Free, 0 leaves the block alone.
  Resume,
  // Answered by a count, then that many bytes.
  Read,
  // The bytes follow, for both. Write is answered by 1 if it could.
  Write,
  Print,
  // These four are answered by a Block. Freeing one that was watched or allocated here is reported.
  Allocate,
  Find,
  Watch,
  // Also finds a block that the address lies just before or after.
  FindNear,
  // Frees a block of Allocate without a report. Any later access to it faults.
  Release,
  // `size` Guards follow, sorted by their start, in place of the earlier ones.
  Guard,
  // The CallArguments for the function at `address` follow. Reports of any thread come until an Event::Return.
  Call,
};

// From Pitchlab to the program.
struct Order {
  Verb verb;
  uint64_t address;
  uint64_t size;
};

// A block of the program's heap.
struct Block {
  // 0 if there is none.
  uint64_t address;
  uint64_t size;
  uint64_t isFreed;
  // In the instruction that called malloc, or free once it is freed.
  uint64_t caller;
};

}  // namespace pitchlab::protocol
