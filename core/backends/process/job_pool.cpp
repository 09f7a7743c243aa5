#include "core/backends/process/job_pool.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <list>
#include <thread>

#include "core/backends/process/process.hpp"

namespace pitchlab {
namespace {

constexpr size_t kMostSentByJob = size_t{64} << 20;

// The child starts with all the data of its parent, which does not count.
void limitDataOfJob(Bytes more) {
  // The sixth number.
  rlim_t pages = 0;
  std::ifstream sizes("/proc/self/statm");
  for (int field = 0; field < 6; ++field) sizes >> pages;
  rlimit data{};
  getrlimit(RLIMIT_DATA, &data);
  data.rlim_cur = std::min(data.rlim_cur, pages * static_cast<rlim_t>(sysconf(_SC_PAGESIZE)) + more.asSize());
  setrlimit(RLIMIT_DATA, &data);
  // If the machine runs out all the same, a job is what the system should end.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
}

[[noreturn]] void doJobInChild(const IsolatedJobs& jobs, size_t index) {
  limitDataOfJob(jobs.memory);
  // Unlike stdout, it holds nothing that the parent has yet to print.
  std::FILE* answer = fdopen(STDOUT_FILENO, "w");
  if (answer == nullptr) _exit(1);
  jobs.work(index, [&](std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), answer);
    std::fflush(answer);
  });
  _exit(0);
}

struct RunningJob {
  RunningJob(const IsolatedJobs& jobs, size_t job)
      : index(job),
        deadline(std::chrono::steady_clock::now() + jobs.patience),
        process([&] { doJobInChild(jobs, job); }) {}

  // Gives whether there was anything.
  bool readSome() {
    const auto [output, errors] = process.readOutput({});
    if (sent.size() < kMostSentByJob) sent += output;
    return !output.empty() || !errors.empty();
  }

  size_t index;
  std::chrono::steady_clock::time_point deadline;
  Process process;
  std::string sent;
};

}  // namespace

// One thread looks after all, since a copy of a process with several could find a lock held for ever.
void runIsolatedJobs(const IsolatedJobs& jobs) {
  std::list<RunningJob> running;
  for (size_t next = 0; next < jobs.count || !running.empty();) {
    while (next < jobs.count && running.size() < jobs.atOnce) running.emplace_back(jobs, next++);
    bool isQuiet = true;
    for (auto job = running.begin(); job != running.end();) {
      const bool hasEnded = job->process.end().has_value();
      const bool hasSent = job->readSome();
      const bool isLate = !hasEnded && std::chrono::steady_clock::now() > job->deadline;
      const bool isOver = isLate || (hasEnded && !hasSent);
      isQuiet = isQuiet && !hasSent && !isOver;
      if (isOver) jobs.take(job->index, job->sent, isLate);
      job = isOver ? running.erase(job) : std::next(job);
    }
    if (isQuiet) std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

}  // namespace pitchlab
