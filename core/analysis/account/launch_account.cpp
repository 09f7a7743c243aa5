#include "core/analysis/account/launch_account.hpp"

#include "core/analysis/account/describe.hpp"
#include "core/base/text.hpp"
#include "core/engine/kernel/incident_text.hpp"
#include "core/engine/memory/drawing_layout.hpp"
#include "core/engine/module/module.hpp"

namespace pitchlab {
namespace {

// How many of the bytes before `end` are no padding.
Bytes dataBefore(const Buffer& buffer, Bytes end) {
  const Layout& rows = buffer.layout;
  if (!buffer.isPitched || rows.pitch <= rows.rowBytes) return end;
  return rows.rowBytes * (end / rows.pitch) + std::min(end % rows.pitch, rows.rowBytes);
}

// How many of the buffer's cells the regions cover, and how much of its padding.
std::string cellsIn(const Buffer& buffer, const std::vector<Region>& regions) {
  int64_t cells = 0;
  Bytes padding;
  for (const Region& region : regions) {
    for (int64_t row = 0; row < region.rowCount(); ++row) {
      const Bytes start = region.at({Bytes(0), row % region.height, row / region.height});
      const Bytes data = dataBefore(buffer, start + region.width) - dataBefore(buffer, start);
      cells += divideUp(data, buffer.type.size());
      padding = padding + region.width - data;
    }
  }
  return tr(padding.isZero() ? "account.cells_of" : "account.cells_and_padding", counted("count.cells", cells),
            excerpt(buffer.name), bytesText(padding));
}

}  // namespace

std::vector<Remark> summaryOfLaunch(const Plan& plan, const Launch& launch, const LaunchReport* report) {
  const int64_t threads = saturatingMultiply(volumeOf(launch.grid), volumeOf(launch.block));
  const auto shaped = [](const Extent& extent, const char* key, const char* shapeKey) {
    return extent[0] == volumeOf(extent) ? counted(key, extent[0]) : tr(shapeKey, extentText(extent));
  };
  std::vector<Remark> remarks{{Tone::Plain, tr("account.launched", excerpt(launch.kernel->name),
                                               shaped(launch.grid, "count.blocks", "account.blocks"),
                                               shaped(launch.block, "count.threads", "account.threads"), threads)}};
  if (report == nullptr) return remarks;
  std::vector<std::string> read;
  std::vector<std::string> written;
  for (const auto& [id, use] : report->buffers) {
    if (!use.read.empty()) read.push_back(cellsIn(plan.buffers[id], use.read));
    if (!use.written.empty()) written.push_back(cellsIn(plan.buffers[id], use.written));
  }
  std::vector<std::string> told;
  if (!read.empty()) told.push_back(tr("account.threads_read", listed(read)));
  told.push_back(written.empty() ? tr("account.threads_wrote_nothing") : tr("account.threads_wrote", listed(written)));
  remarks.push_back({Tone::Plain, sentences(told)});
  return remarks;
}

std::string kernelCellName(const Plan& plan, BufferId id, const Layout& drawn, Bytes offset) {
  const Buffer& buffer = plan.buffers[id];
  const bool isFlat = drawn.pitch == drawn.rowBytes && (!hasStatedRows(plan, id) || drawn.pitch == buffer.size);
  const bool isInside = offset >= Bytes(0) && offset < buffer.size;
  if (!isFlat && isInside) return cellName(excerpt(buffer.name), buffer.type, drawn, offset);
  return excerpt(buffer.name) + "[" + std::to_string(offset / buffer.type.size()) + "]";
}

std::string kernelCellName(const Trace& trace, BufferId id, Bytes offset) {
  return kernelCellName(trace.plan, id, drawingLayout(trace, id), offset);
}

std::string uncertaintyText(Uncertainty uncertainty) {
  std::vector<std::string> words;
  if (uncertainty.isApproximate) words.push_back(tr("buffer.approximate"));
  if (uncertainty.isVarying) words.push_back(tr("buffer.varying"));
  return joined(words, " · ");
}

}  // namespace pitchlab
