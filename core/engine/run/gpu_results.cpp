#include "core/engine/run/gpu_results.hpp"

#include <algorithm>
#include <cstring>

#include "core/base/free_memory.hpp"
#include "core/base/text.hpp"
#include "core/engine/kernel/launch_report.hpp"

namespace pitchlab {
namespace {

// In pieces, so that the window's own calls get their turn between them.
constexpr Bytes kPiece{4 << 20};

// Threads print in any order, and not always whole lines.
bool haveSameCharacters(std::string a, std::string b) {
  std::ranges::sort(a);
  std::ranges::sort(b);
  return a == b;
}

struct Differences {
  int64_t count = 0;
  Bytes first;
};

// `from` is a multiple of 64.
void adoptPiece(Contents& contents, Bytes from, std::span<const uint8_t> actual, Differences& found) {
  for (size_t start = 0; start < actual.size(); start += 64) {
    const size_t length = std::min<size_t>(64, actual.size() - start);
    const Bytes at = from + Bytes(static_cast<int64_t>(start));
    uint8_t* model = contents.at(at);
    if (contents.writtenBits()[at.asSize() / 64] == 0 || std::memcmp(model, &actual[start], length) == 0) continue;
    for (size_t i = 0; i < length; ++i) {
      const Bytes offset = at + Bytes(static_cast<int64_t>(i));
      if (model[i] != actual[start + i] && contents.isWritten(offset) && !contents.uncertaintyIn(offset) &&
          found.count++ == 0)
        found.first = offset;
    }
    std::memcpy(model, &actual[start], length);
  }
}

}  // namespace

void adoptGpuStep(Trace& trace, size_t step, StepResult& result, const GpuStep& real) {
  const auto number = static_cast<int64_t>(step) + 1;
  if (real.status != result.status)
    trace.disagreements.push_back(tr("trace.other_status", number, real.status, result.status));
  const LaunchReport* report = trace.launches.at(step);
  if (report != nullptr && report->isOutputExact && !haveSameCharacters(real.output, result.output))
    trace.disagreements.push_back(tr("trace.other_output", number));
  result = {real.status, real.succeeded, Backend::Gpu, {}, real.output, real.milliseconds};
}

void adoptGpuBytes(Trace& trace, BufferId id) {
  Contents& contents = trace.buffers[id].contents;
  const bool isArray = trace.plan.buffers[id].space == Space::Array;
  const Bytes piece = isArray ? contents.size() : std::min(contents.size(), kPiece);
  requireMemory(piece);
  std::vector<uint8_t> actual(piece.asSize());
  Differences found;
  for (Bytes from; from < contents.size(); from = from + piece) {
    const Bytes count = std::min(piece, contents.size() - from);
    if (contents.isUnwritten(from, count)) continue;
    trace.gpuMemory[id]->read(actual.data(), from, count);
    adoptPiece(contents, from, {actual.data(), count.asSize()}, found);
  }
  if (found.count > 0) {
    trace.disagreements.push_back(tr("trace.other_bytes", excerpt(trace.plan.buffers[id].name),
                                     counted("count.bytes", found.count), found.first));
  }
}

void trackModelResults(Trace& trace, size_t step) {
  if (!trace.steps[step].succeeded) return;
  const PlannedStep& planned = trace.plan.steps[step];
  const LaunchReport* report = trace.launches.at(step);
  const bool isModels = planned.verdict.isUndefined() || planned.needsSecondDevice || report != nullptr;
  bool spreads = trace.steps[step].ranOn != trace.backend && isModels;
  if (const auto read = bufferReadBy(trace.plan, step)) spreads = spreads || trace.buffers[*read].holdsModelResult;
  if (report != nullptr) {
    for (const auto& [id, use] : report->buffers) spreads = spreads || trace.buffers[id].holdsModelResult;
  }
  for (const BufferId id : spreads ? trace.buffersChangedAt(step) : std::vector<BufferId>())
    trace.buffers[id].holdsModelResult = true;
}

}  // namespace pitchlab
