#include "app/cli/report/traffic_report.hpp"

#include "core/analysis/traffic/distinct_launches.hpp"
#include "core/analysis/traffic/traffic_text.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/module.hpp"

namespace pitchlab {

std::string trafficReport(const Trace& trace) {
  std::string text;
  for (const size_t step : distinctLaunchesOf(trace)) {
    const LaunchTraffic& traffic = *trafficAt(trace.launches, step);
    text += "\n" + excerpt(kernelAt(trace, step).name) + " · " + tr("traffic.step", static_cast<int64_t>(step) + 1);
    if (const std::optional<float>& time = trace.steps[step].milliseconds)
      text += " · " + tr("traffic.time", durationText(*time));
    text += "\n";
    for (const TrafficKind kind : kTrafficKinds) {
      if (traffic.totalOf(kind).count > 0) text += "  " + trafficText(kind, traffic.totalOf(kind)) + "\n";
      for (const LineTraffic& line : traffic.lines) {
        if (line.kind() != kind) continue;
        text += "    " +
                tr("traffic.on_line", lineText(trace.plan.recording.get(), line.line()), line.total.count,
                   ratioText(line.total)) +
                "\n";
      }
    }
  }
  return text;
}

}  // namespace pitchlab
