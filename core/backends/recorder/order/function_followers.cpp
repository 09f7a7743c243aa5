#include "core/backends/recorder/order/function_followers.hpp"

#include <algorithm>

namespace pitchlab {

void FunctionFollowers::beginFunction(const protocol::Report& call) {
  std::vector<Run>& runs = runs_[call.thread];
  // One launch of a graph may run several.
  const uint32_t first = std::max(call.after.at(call.thread), runs.empty() ? 0 : runs.back().last) + 1;
  runs.push_back({.first = first, .stream = session_.plan().steps.back().stream().value_or(kDefaultStream)});
}

void FunctionFollowers::endFunction(const protocol::Report& end) {
  runs_.at(end.thread).back().last = end.after.at(end.thread);
}

void FunctionFollowers::follow(const protocol::Report& report, int line) {
  for (auto& [thread, runs] : runs_) {
    const uint32_t heard = report.after.at(thread);
    const auto run = std::ranges::lower_bound(runs, heard, {}, &Run::last);
    if (thread == report.thread || run == runs.end() || heard < run->first) continue;
    if (!run->followers.insert(report.threadIdentity).second) continue;
    StepDraft draft(CallId::CudaStreamSynchronize);
    draft.set("stream", session_.plan().streams[run->stream].name);
    draft.recorded = {line, "callback"};
    session_.add(std::move(draft));
  }
}

}  // namespace pitchlab
