// What happens before the program's own constructors, which register its device code.
//
// Each object file of `pitchlab nvcc` has a copy of this library, so that any linker can link it. The linker takes the
// first copy of each symbol. So nothing may start a copy but through a symbol, and large variables are inline.
#include <dlfcn.h>
#include <elf.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "core/backends/recorder/runtime/runtime.hpp"

extern "C" {
[[gnu::section("pitchlab_settings")]] pitchlab::protocol::Settings pitchlabSettings{};
// The path of the Pitchlab that built the program.
extern const char pitchlabHome[];  // NOLINT(*-avoid-c-arrays)
// From the linker.
[[gnu::visibility(
    "hidden")]] extern const Elf64_Ehdr __ehdr_start;  // NOLINT(*-reserved-identifier,*-identifier-naming)
}

namespace pitchlab::runtime {
namespace {

// Starts as zeros, and so tells whether any input has come.
std::array<char, 4096> inputBuffer{};

// A program that was started by itself becomes Pitchlab, which starts it anew.
[[noreturn]] void handOverToPitchlab(int count, char** arguments) {
  std::array<char, PATH_MAX> self{};
  auto* words = static_cast<const char**>(calloc(static_cast<size_t>(count) + 4, sizeof(char*)));
  if (words != nullptr && readlink("/proc/self/exe", self.data(), self.size() - 1) > 0) {
    words[0] = "pitchlab";
    words[1] = protocol::kExecuteOption;
    words[2] = self.data();
    std::copy_n(arguments, count, words + 3);
    execv(pitchlabHome, const_cast<char* const*>(words));
    execvp(words[0], const_cast<char* const*>(words));
  }
  fprintf(stderr, "This program runs on Pitchlab's model, but pitchlab is neither at %s nor in PATH.\n", pitchlabHome);
  _exit(127);
}

}  // namespace

uint32_t unwrittenPattern() { return pitchlabSettings.unwritten; }

uint64_t loadAddress() { return __ehdr_start.e_type == ET_DYN ? std::bit_cast<uint64_t>(&__ehdr_start) : 0; }

protocol::Input stateOfInput() {
  if (feof_unlocked(stdin) == 0) return protocol::Input::Open;
  return inputBuffer == decltype(inputBuffer){} ? protocol::Input::Empty : protocol::Input::Ended;
}

extern "C" void pitchlabStart(int count, char** arguments, char** /*environment*/) {
  static bool hasStarted = false;
  if (std::exchange(hasStarted, true)) return;
  if (pitchlabSettings.isRecorded == 0) handOverToPitchlab(count, arguments);
  // As on a terminal, where a prompt comes out before a read.
  setvbuf(stdout, nullptr, _IOLBF, 0);
  setvbuf(stdin, inputBuffer.data(), _IOLBF, inputBuffer.size());
  // Clang's OpenMP library has no stand-in.
  if (dlsym(RTLD_DEFAULT, "__kmpc_fork_call") != nullptr) orderAllThreads();
  openChannel();
}

[[gnu::section(".init_array.00101"), gnu::used]] static const auto kStart = pitchlabStart;

}  // namespace pitchlab::runtime
