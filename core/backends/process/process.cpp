// reproc forks, closes inherited files, resets signals, changes the folder and owns the pipes. The rest is done here,
// because reproc's own way of starting a program has no step for process groups or limits, cannot run one from memory,
// and hands a file that is no program to the shell.
#include "core/backends/process/process.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <reproc++/reproc.hpp>
#include <thread>
#include <utility>

#include "core/base/descriptor.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

using namespace std::chrono_literals;

// As a shell reports it.
constexpr int kCannotStart = 127;

// Replaces the child by the program. Returns only if that fails, with the errno.
int execute(const Command& command) {
  for (const std::string& variable : command.environment) putenv(const_cast<char*>(variable.c_str()));
  const reproc::arguments arguments(command.arguments);
  auto* const* argv = const_cast<char* const*>(arguments.data());

  // The child may be over the limit until exec, so nothing is allocated from here on.
  const rlimit memory{command.memory.asSize(), command.memory.asSize()};
  if (!command.memory.isZero()) setrlimit(RLIMIT_DATA, &memory);
  if (command.image.empty()) {
    execv(command.arguments[0].c_str(), argv);
    return errno;
  }
  const int file = memfd_create("program", MFD_CLOEXEC);
  if (file >= 0 && std::cmp_equal(write(file, command.image.data(), command.image.size()), command.image.size()))
    fexecve(file, argv, environ);
  return errno;
}

// reproc keeps only the three standard streams open. So the descriptors for a child wait in a socket, which is its
// stdin at first.
class Handover {
 public:
  explicit Handover(const std::vector<Process::Passed>& passed) : passed_(passed) {
    if (passed.empty()) return;
    std::array<int, 2> ends{-1, -1};
    bool isSent = socketpair(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0, ends.data()) == 0;
    const Descriptor sending(ends[0]);
    socket_.reset(ends[1]);
    for (const Process::Passed& each : passed) {
      Message message(each.ours);
      isSent = isSent && sendmsg(sending.number(), &message.header, 0) == 1;
    }
    if (!isSent) throw InputError(tr("process.not_started", std::strerror(errno)));
  }

  // -1 if there is nothing to hand over.
  int socket() const { return socket_.number(); }

  // In the child. Gives whether it now has them all.
  bool receive() const {
    if (passed_.empty()) return true;
    const Descriptor receiving(dup(STDIN_FILENO));
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    return std::ranges::all_of(passed_, [&](const Process::Passed& each) {
      Message message(-1);
      return recvmsg(receiving.number(), &message.header, MSG_CMSG_CLOEXEC) == 1 &&
             dup2(message.descriptor(), each.theirs) >= 0;
    });
  }

 private:
  // One byte, and one descriptor with it.
  struct Message {
    explicit Message(int carried) {
      cmsghdr* first = CMSG_FIRSTHDR(&header);
      first->cmsg_len = CMSG_LEN(sizeof carried);
      first->cmsg_level = SOL_SOCKET;
      first->cmsg_type = SCM_RIGHTS;
      std::memcpy(&control[CMSG_LEN(0)], &carried, sizeof carried);
    }
    int descriptor() const {
      int carried = -1;
      std::memcpy(&carried, &control[CMSG_LEN(0)], sizeof carried);
      return carried;
    }

    char byte = 0;
    iovec data{&byte, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr header{nullptr, 0, &data, 1, control.data(), control.size(), 0};
  };

  const std::vector<Process::Passed>& passed_;
  Descriptor socket_;
};

// The child's life. No exception may leave it, or the child would go on with its copy of the parent's work.
[[noreturn]] void runInChild(const std::function<void()>& work, pid_t parent, const Handover& handover) try {
  // A session of its own lets the parent kill all that the child starts. A mere group could not read from a terminal.
  setsid();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit noCoreFile{0, 0};
  setrlimit(RLIMIT_CORE, &noCoreFile);
  // A parent that ended before prctl() has caused no signal.
  if (handover.receive() && getppid() == parent) work();
  _exit(kCannotStart);
} catch (...) {
  _exit(kCannotStart);
}

std::shared_ptr<int> numberSharedWithChild() {
  void* memory = mmap(nullptr, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw InputError(tr("process.not_started", std::strerror(errno)));
  return {static_cast<int*>(memory), [](int* number) { munmap(number, sizeof(int)); }};
}

}  // namespace

Process::Process(const Command& command, const std::vector<Passed>& passed)
    : name_(withoutControlCharacters(command.arguments[0])), startError_(numberSharedWithChild()) {
  if (const auto error = start([&] { *startError_ = execute(command); }, command.folder, passed))
    throw InputError(tr("process.not_run", name_, error.message()));
}

Process::Process(const std::function<void()>& work) {
  if (const auto error = start(work, {}, {})) throw std::system_error(error);
}

std::error_code Process::start(const std::function<void()>& work, const std::string& folder,
                               const std::vector<Passed>& passed) {
  // After `pitchlab 2>&-`, one of reproc's own descriptors would get that number, and close the child's stream with it.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }

  const Handover handover(passed);
  reproc::options options;
  options.redirect.in.type = passed.empty() ? reproc::redirect::discard : reproc::redirect::handle_;
  options.redirect.in.handle = passed.empty() ? 0 : handover.socket();
  options.redirect.err.type = reproc::redirect::pipe;
  if (!folder.empty()) options.working_directory = folder.c_str();
  const pid_t parent = getpid();
  child_ = std::make_unique<reproc::process>();
  const auto [isChild, error] = child_->fork(options);
  if (error) return error;
  if (isChild) runInChild(work, parent, handover);
  id_ = child_->pid().first;
  onInterrupt_.emplace([this] { killAll(); });
  return {};
}

// reproc then reaps the child. Until then its id cannot pass to another process.
Process::~Process() {
  onInterrupt_.reset();
  killAll();
}

void Process::killAll() const {
  // The child first, since it may not have made its group yet, and could start others until it is dead.
  send(SIGKILL);
  kill(-id_, SIGKILL);
  siginfo_t ignored{};
  waitid(P_PID, static_cast<id_t>(id_), &ignored, WEXITED | WNOWAIT);
}

void Process::send(int signal) const { kill(id_, signal); }

// A blocked thread's file starts with the number of its system call, which is 0 for read, and the first argument.
bool Process::waitsForInput() const {
  std::error_code gone;
  for (std::filesystem::directory_iterator thread("/proc/" + std::to_string(id_) + "/task", gone), end;
       !gone && thread != end; thread.increment(gone)) {
    std::string call;
    std::string descriptor;
    std::ifstream(thread->path() / "syscall") >> call >> descriptor;
    if (call == std::to_string(SYS_read) && descriptor == "0x0") return true;
  }
  return false;
}

void Process::checkStart() const {
  if (startError_ && *startError_ != 0) throw InputError(tr("process.not_run", name_, std::strerror(*startError_)));
}

// reproc's wait() would reap the child, and gives the same number for exit(139) as for SIGSEGV.
std::optional<Finished> Process::end() const {
  siginfo_t child{};
  if (waitid(P_PID, static_cast<id_t>(id_), &child, WEXITED | WNOHANG | WNOWAIT) != 0)
    return Finished{.status = kCannotStart};
  if (child.si_pid == 0) return std::nullopt;
  if (child.si_code != CLD_EXITED) return Finished{.signal = child.si_status};
  return Finished{.succeeded = child.si_status == 0, .status = child.si_status};
}

std::array<std::string, 2> Process::readOutput(std::chrono::milliseconds wait) {
  const auto [events, error] = child_->poll(reproc::event::out | reproc::event::err, wait);
  // With both pipes closed there is nothing to wait on, and a caller's loop would spin.
  if (error) std::this_thread::sleep_for(std::min(wait, 1ms));
  const auto piece = [&, ready = events](int event, reproc::stream stream) {
    if ((ready & event) == 0) return std::string();
    std::array<uint8_t, 1 << 16> block;
    const auto [count, failure] = child_->read(stream, block.data(), block.size());
    return failure ? std::string() : std::string(block.data(), block.data() + count);
  };
  return {piece(reproc::event::out, reproc::stream::out), piece(reproc::event::err, reproc::stream::err)};
}

std::optional<Finished> Process::finish(std::chrono::seconds patience, const std::stop_token& stop, size_t mostOutput) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  std::string output;
  std::string errors;
  while (!stop.stop_requested() && std::chrono::steady_clock::now() < deadline) {
    // Its own children may keep the pipes open. So it is done once it has ended and nothing more is there to read.
    const auto ended = end();
    const auto [moreOutput, moreErrors] = readOutput(ended ? 0ms : 20ms);
    if (ended && moreOutput.empty() && moreErrors.empty())
      return Finished{ended->succeeded, ended->status, ended->signal, std::move(output), std::move(errors)};
    if (output.size() < mostOutput) output += moreOutput;
    if (errors.size() < mostOutput) errors += moreErrors;
  }
  return std::nullopt;
}

Result<Finished> runToEnd(const Command& command, std::chrono::seconds patience, const std::stop_token& stop) {
  constexpr size_t kMostOutput = size_t{16} << 20;
  return catchInputError([&] {
    Process process(command);
    auto finished = process.finish(patience, stop, kMostOutput);
    process.checkStart();
    if (finished) return std::move(*finished);
    const std::filesystem::path program = command.arguments[0];
    throw InputError(tr("process.too_slow", program.filename().string(), patience.count()));
  });
}

std::optional<std::string> findProgram(const std::string& name) {
  const char* folders = std::getenv("PATH");
  for (const std::string_view folder : splitAt(folders != nullptr ? folders : "", ":")) {
    std::string path = std::string(folder) + "/" + name;
    if (folder.starts_with('/') && access(path.c_str(), X_OK) == 0) return path;
  }
  return std::nullopt;
}

}  // namespace pitchlab
