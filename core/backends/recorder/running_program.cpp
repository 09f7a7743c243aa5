#include "core/backends/recorder/running_program.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/uio.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "core/base/free_memory.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/base/zeroed_array.hpp"

namespace pitchlab {
namespace {

using protocol::Verb;
using Reason = Ending::Reason;

constexpr uint64_t kPage = 4096;
// For the program to say where it is, once its time is up.
constexpr std::chrono::seconds kGrace{1};

}  // namespace

RunningProgram::RunningProgram(const Command& command, Console* console, std::chrono::seconds time,
                               std::stop_token stop)
    : streams_(console), time_(time), timeLeft_(time), stop_(std::move(stop)) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw InputError(tr("process.not_started", std::strerror(errno)));
  socket_.reset(ends[0]);
  Descriptor theirs(ends[1]);
  std::vector<Process::Passed> passed = streams_.passed();
  passed.push_back({theirs.number(), protocol::kSocket});
  process_ = std::make_unique<Process>(command, passed);
  theirs.reset();

  // A program that starts registers its device code at once, and a child that cannot run it hangs up.
  pollfd firstSign{socket_.number(), POLLIN, 0};
  poll(&firstSign, 1, 500);
  process_->checkStart();
}

// Takes what the program has printed, without waiting. Gives whether there was any.
bool RunningProgram::collectOutput() {
  constexpr size_t kMost = limits::kProgramOutput.asSize();
  const size_t before = outputSize_;
  const std::array<std::string, 2> pieces = process_->readOutput({});
  for (size_t i = 0; i < pieces.size(); ++i) {
    output_.at(i).append(pieces.at(i), 0, kMost - std::min(outputSize_, kMost));
    streams_.notePrinted(pieces.at(i));
    outputSize_ += pieces.at(i).size();
  }
  if (outputSize_ > kMost) throw ProgramEnd({Reason::Output});
  return outputSize_ > before;
}

// Waits a moment for the socket, and enforces the limits. The moment is short, because a program that prints much
// blocks on its full pipe until the output is taken.
void RunningProgram::await(short event) {
  if (stop_.stop_requested()) throw ProgramEnd({Reason::Stopped});
  // The program's own memory is the machine's too.
  watchMemory();
  if (timeLeft_.count() <= 0) {
    if (std::exchange(isOverdue_, true)) throw ProgramEnd(timeOut());
    process_->send(SIGXCPU);
    timeLeft_ = kGrace;
  }

  const auto start = std::chrono::steady_clock::now();
  const auto end = process_->end();
  pollfd waiting{socket_.number(), event, 0};
  const bool waitsForInput = streams_.attend(*process_);
  poll(&waiting, 1, waitsForInput ? 20 : 1);
  if (!waitsForInput) timeLeft_ -= std::chrono::steady_clock::now() - start;

  // Its end counts only once all of its output is in.
  if (collectOutput() || !end) return;
  if (end->signal == SIGXCPU) throw ProgramEnd(timeOut());
  if (end->signal != 0) throw ProgramEnd({Reason::Crash, 0, strsignal(end->signal)});
  throw ProgramEnd({Reason::Exit, 0, {}, end->status});
}

void RunningProgram::transmit(std::span<const uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = send(socket_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (count < 0 && errno == EPIPE) socket_.reset();
    if (count < 0) await(POLLOUT);
    if (count > 0) bytes = bytes.subspan(static_cast<size_t>(count));
  }
}

void RunningProgram::receive(void* target, size_t size) {
  for (std::span left(static_cast<uint8_t*>(target), size); !left.empty();) {
    const ssize_t count = recv(socket_.number(), left.data(), left.size(), MSG_DONTWAIT);
    if (count == 0) socket_.reset();
    if (count <= 0) await(POLLIN);
    if (count > 0) left = left.subspan(static_cast<size_t>(count));
  }
}

void RunningProgram::order(const protocol::Order& order, std::span<const uint8_t> bytes) {
  transmit({reinterpret_cast<const uint8_t*>(&order), sizeof order});
  transmit(bytes);
}

protocol::Report RunningProgram::next() {
  protocol::Report report{};
  receive(&report, sizeof report);
  // The program may have overwritten its own runtime, so these are not trusted.
  report.frameCount = std::min<uint64_t>(report.frameCount, report.frames.size());
  report.thread %= protocol::kThreads;
  // All that it printed before this event belongs before the event.
  while (collectOutput()) {
  }
  if (stop_.stop_requested()) throw ProgramEnd({Reason::Stopped});
  return report;
}

void RunningProgram::resume(uint64_t result) {
  pages_.clear();
  order({Verb::Resume, result, 0});
}

// Gives how many bytes it could, or nothing if they must go through the socket, as in some containers.
std::optional<size_t> RunningProgram::moveDirectly(bool isWrite, Address address, std::span<const uint8_t> bytes) {
  if (!hasDirectAccess_) return std::nullopt;
  const iovec ours{const_cast<uint8_t*>(bytes.data()), bytes.size()};
  const iovec theirs{std::bit_cast<void*>(address), bytes.size()};
  const ssize_t count = (isWrite ? process_vm_writev : process_vm_readv)(process_->id(), &ours, 1, &theirs, 1, 0);
  if (count >= 0) return static_cast<size_t>(count);
  if (errno == EFAULT) return 0;
  hasDirectAccess_ = false;
  return std::nullopt;
}

size_t RunningProgram::readInto(Address address, std::span<uint8_t> bytes) {
  if (const auto count = moveDirectly(false, address, bytes)) return *count;
  order({Verb::Read, address, bytes.size()});
  uint64_t count = 0;
  receive(&count, sizeof count);
  count = std::min<uint64_t>(count, bytes.size());
  receive(bytes.data(), count);
  return count;
}

// In pieces, since a wild size must not fill memory with bytes that are not there.
std::vector<uint8_t> RunningProgram::read(Address address, uint64_t size) {
  constexpr uint64_t kPiece = 1 << 20;
  std::vector<uint8_t> bytes;
  bytes.reserve(std::min(size, limits::kBuffer.asSize()));
  preferHugePages(bytes.data(), bytes.capacity());
  for (bool goesOn = size > 0; goesOn;) {
    const size_t done = bytes.size();
    const size_t wanted = std::min(kPiece, size - done);
    requireMemory(Bytes(static_cast<int64_t>(wanted)));
    bytes.resize(done + wanted);
    const size_t count = readInto(address + done, std::span(bytes).subspan(done));
    bytes.resize(done + count);
    goesOn = count == wanted && bytes.size() < size;
  }
  return bytes;
}

std::optional<uint64_t> RunningProgram::peek(Address address, uint64_t size) {
  uint64_t bits = 0;
  for (uint64_t i = 0; i < std::min<uint64_t>(size, sizeof bits); ++i) {
    const auto [page, isNew] = pages_.try_emplace((address + i) / kPage);
    if (isNew) page->second = read(page->first * kPage, kPage);
    if (page->second.size() < kPage) return std::nullopt;
    bits |= uint64_t{page->second[(address + i) % kPage]} << (8 * i);
  }
  return bits;
}

std::string RunningProgram::textAt(Address address) {
  std::string text;
  while (const uint64_t letter = peek(address + text.size(), 1).value_or(0)) text += static_cast<char>(letter);
  return text;
}

bool RunningProgram::write(Address address, std::span<const uint8_t> bytes) {
  pages_.clear();
  if (const auto count = moveDirectly(true, address, bytes)) return count == bytes.size();
  order({Verb::Write, address, bytes.size()}, bytes);
  uint64_t succeeded = 0;
  receive(&succeeded, sizeof succeeded);
  return succeeded != 0;
}

void RunningProgram::print(std::string_view text) {
  if (text.empty()) return;
  order({Verb::Print, 0, text.size()}, {reinterpret_cast<const uint8_t*>(std::to_address(text.begin())), text.size()});
}

protocol::Block RunningProgram::ask(Verb verb, Address address, uint64_t size) {
  order({verb, address, size});
  protocol::Block block{};
  receive(&block, sizeof block);
  return block;
}

void RunningProgram::guard(std::span<const protocol::Guard> guards) {
  std::vector<protocol::Guard> sorted(guards.begin(), guards.end());
  std::erase_if(sorted, [](const protocol::Guard& each) { return each.to <= each.from; });
  std::ranges::stable_sort(sorted, {}, &protocol::Guard::from);
  if (sorted == guards_) return;
  guards_ = std::move(sorted);
  order({Verb::Guard, 0, guards_.size()},
        {reinterpret_cast<const uint8_t*>(guards_.data()), std::span(guards_).size_bytes()});
}

void RunningProgram::call(Address function, const protocol::CallArguments& arguments) {
  pages_.clear();
  order({Verb::Call, function, 0}, {reinterpret_cast<const uint8_t*>(arguments.data()), sizeof arguments});
}

std::filesystem::path RunningProgram::folder() const { return "/proc/" + std::to_string(process_->id()) + "/cwd"; }

std::array<std::string, 2> RunningProgram::takeOutput() { return std::exchange(output_, {}); }

}  // namespace pitchlab
