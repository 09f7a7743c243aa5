// The program's side of the protocol, with a test in the recorder's place. The program calls cudaMark(what, pointer),
// which CUDA does not have, to show where it is.
#include "core/backends/recorder/running_program.hpp"

#include <gmock/gmock.h>

#include <set>

#include "core/backends/recorder/build/executable.hpp"
#include "core/backends/recorder/build/toolchain.hpp"
#include "core/backends/recorder/debug/call_stack.hpp"
#include "core/base/files.hpp"

namespace pitchlab {
namespace {

using protocol::Event;
using protocol::Report;
using testing::ElementsAre;

constexpr std::string_view kProgram = R"(#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <cstring>
#include <future>
#include <semaphore.h>
#include <shared_mutex>
#include <unistd.h>
extern "C" long cudaMark(long what, const void* pointer = nullptr);
struct Wide { char bytes[40]; };
int data[4096];
void accesses() {
  cudaMark(1, data);
  data[9] = data[12];
  data[10] = 1;
  int sum = data[11] + data[20];
  memset(data, 0, 48 + sum - sum);
  Wide wide = *(Wide*)(data + 16);
  printf("%d%s", wide.bytes[0], (char*)(data + 20));
  __atomic_fetch_add(data + 3000, 1, __ATOMIC_RELAXED);
  std::thread([] { data[10] = 2; data[20] = 2; }).join();
  cudaMark(2);
  data[10] = 3;
}
// One thread marks 1 and then releases. Another acquires and then marks 2. A pipe orders nothing that counts.
template <class Release, class Acquire>
void handOver(Release release, Acquire acquire) {
  int ends[2];
  pipe(ends);
  std::thread second([&] { char c; read(ends[0], &c, 1); acquire(); cudaMark(2); });
  std::thread first([&] { cudaMark(1); release(); write(ends[1], "x", 1); });
  first.join();
  second.join();
}
void order() {
  std::mutex mutex, other;
  std::shared_timed_mutex shared;
  std::atomic<int> flag{0};
  std::once_flag once;
  std::promise<void> promise;
  sem_t semaphore;
  sem_init(&semaphore, 0, 0);
  auto locks = [&] { std::lock_guard<std::mutex> lock(mutex); };
  auto calls = [&] { std::call_once(once, [] {}); };
  auto makes = [] { static int made = getpid(); };
  handOver([] { free(malloc(8)); }, [] { free(malloc(8)); });
  handOver(locks, locks);
  handOver([&] { shared.lock(); shared.unlock(); }, [&] { shared.lock_shared(); shared.unlock_shared(); });
  handOver([&] { flag = 1; }, [&] { flag.load(); });
  handOver(calls, calls);
  handOver(makes, makes);
  handOver([&] { promise.set_value(); }, [&] { promise.get_future().wait(); });
  handOver([&] { sem_post(&semaphore); }, [&] { sem_wait(&semaphore); });

  std::condition_variable changed;
  bool isReady = false;
  std::unique_lock<std::mutex> lock(mutex);
  std::thread waker([&] { cudaMark(1); std::lock_guard<std::mutex> lock(mutex); isReady = true; changed.notify_one(); });
  changed.wait(lock, [&] { return isReady; });
  cudaMark(2);
  waker.join();

  pthread_barrier_t barrier;
  pthread_barrier_init(&barrier, nullptr, 2);
  std::thread partner([&] { cudaMark(1); pthread_barrier_wait(&barrier); });
  pthread_barrier_wait(&barrier);
  cudaMark(2);
  partner.join();

  cudaMark(1);
  std::async(std::launch::async, [] { cudaMark(2); cudaMark(1); }).get();
  cudaMark(2);
}
void many() {
  for (int i = 0; i < 100; i++) std::thread([] { cudaMark(1); }).join();
  pthread_barrier_t barrier;
  pthread_barrier_init(&barrier, nullptr, 80);
  std::thread threads[80];
  for (auto& each : threads) each = std::thread([&] { cudaMark(1); pthread_barrier_wait(&barrier); });
  for (auto& each : threads) each.join();
  cudaMark(2);
}
void called(long a, long b, long c) {
  std::thread([=] { cudaMark(a + b); }).join();
  cudaMark(c);
}
int main(int, char** words) {
  if (!strcmp(words[1], "accesses")) accesses();
  if (!strcmp(words[1], "order")) order();
  if (!strcmp(words[1], "many")) many();
  if (!strcmp(words[1], "call")) cudaMark(cudaMark(1, (void*)called));
})";

std::string sourceIn(const ScratchFolder& folder) {
  folder.write("marks.cu", kProgram);
  return (folder.path() / "marks.cu").string();
}

// One run of the program, which gives only its marks and accesses.
class MarkedRun {
 public:
  MarkedRun(const Build& build, const std::string& part)
      : program({{"./marks", part}, {}, {}, {}, Executable(build.program).image}, nullptr, std::chrono::seconds(60),
                {}),
        functions_(Executable(build.program).functions) {}

  Report next() {
    while (true) {
      const Report report = program.next();
      if (report.event != Event::Call || functions_.at(report.number) == "cudaMark") return report;
      program.resume(0);
    }
  }

  std::vector<Report> rest() {
    std::vector<Report> reports;
    for (Report report = next(); report.event != Event::Exit; report = next()) {
      reports.push_back(report);
      program.resume(0);
    }
    return reports;
  }

  RunningProgram program;

 private:
  std::vector<std::string> functions_;
};

bool isBefore(const Report& first, const Report& second) {
  return second.after.at(first.thread) > first.after.at(first.thread);
}

void checkGuards(const Build& build, DebugInfo& debug) {
  MarkedRun run(build, "accesses");
  const Address data = run.next().registers[1];
  run.program.guard(std::vector<protocol::Guard>{
      {data + 12000, data + 12001}, {data + 40, data + 48}, {data + 80, data + 84, true, uint64_t{1} << 1}});
  EXPECT_TRUE(run.program.write(data + 40, run.program.read(data + 80, 4)));
  run.program.resume(0);

  // The line, the offset, the size, whether it writes, and the thread.
  using Seen = std::tuple<int, uint64_t, uint64_t, bool, uint32_t>;
  std::vector<Seen> seen;
  for (Report report = run.next(); report.event == Event::Access; report = run.next()) {
    seen.emplace_back(CallStack(debug, run.program, report).line(), report.address() - data, report.size(),
                      report.isWrite(), report.thread);
    if (seen.size() == 1) {
      EXPECT_EQ(run.program.peek(report.address(), 4), 0U) << "it has happened already";
    }
    run.program.resume(0);
  }
  EXPECT_THAT(seen, ElementsAre(Seen(15, 40, 4, true, 0), Seen(16, 80, 4, false, 0), Seen(17, 0, 48, true, 0),
                                Seen(18, 64, 40, false, 0), Seen(19, 80, 1, false, 0), Seen(20, 12000, 4, true, 0),
                                Seen(21, 40, 4, true, 1)));
  run.program.guard({});
  run.program.resume(0);
  EXPECT_TRUE(run.rest().empty());
}

void checkOrder(const Build& build) {
  const std::vector<Report> marks = MarkedRun(build, "order").rest();
  ASSERT_EQ(marks.size(), 24U);
  EXPECT_EQ(marks[0].thread, 2U);
  EXPECT_EQ(marks[1].thread, 1U);
  for (size_t i = 0; i < marks.size(); i += 2) EXPECT_EQ(isBefore(marks[i], marks[i + 1]), i > 0) << "pair " << i / 2;
}

void checkManyThreads(const Build& build) {
  const std::vector<Report> marks = MarkedRun(build, "many").rest();
  ASSERT_EQ(marks.size(), 181U);
  std::set<uint32_t> identities;
  for (size_t i = 0; i + 1 < marks.size(); ++i) {
    identities.insert(marks[i].threadIdentity);
    EXPECT_TRUE(isBefore(marks[i], i < 100 ? marks[i + 1] : marks.back())) << i;
  }
  EXPECT_EQ(identities.size(), 180U);
}

void checkCallingBack(const Build& build) {
  MarkedRun run(build, "call");
  run.program.call(run.next().registers[1], {10, 20, 40});
  for (const auto& [mark, thread] : {std::pair(30U, 1U), {40U, 0U}}) {
    const Report report = run.next();
    EXPECT_EQ(report.registers[0], mark);
    EXPECT_EQ(report.thread, thread);
    run.program.resume(0);
  }
  ASSERT_EQ(run.next().event, Event::Return);
  run.program.resume(7);
  EXPECT_EQ(run.next().registers[0], 7U);
}

// One test, since the build takes seconds.
TEST(RunningProgram, ReportsGuardedAccessesAndTheOrderOfThreadsAndCallsBack) {
  const ScratchFolder folder;
  const BuildOptions options = buildOptionsOf(sourceIn(folder), {});
  const ProgramFiles files(options);
  const Build build = buildProgram(files, options, folder, {});
  ASSERT_TRUE(build.errors.empty()) << build.errors.front().text;
  DebugInfo debug(build.program, files);
  checkGuards(build, debug);
  checkOrder(build);
  checkManyThreads(build);
  checkCallingBack(build);
}

}  // namespace
}  // namespace pitchlab
