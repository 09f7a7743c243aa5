#include "app/ui/panels/report/line_marks.hpp"

#include <algorithm>

#include "core/base/text.hpp"

#include "app/view/traffic/heat.hpp"
#include "app/view/traffic/traffic_board.hpp"

namespace pitchlab {
namespace {

// The lines that warnings and errors are about.
void addFindingMarks(std::span<const Finding> findings, std::vector<LineMark>& marks) {
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::Note) continue;
    const Colour colour = finding.severity == Severity::Error ? theme().alarm : theme().highlight;
    for (const int line : {finding.line, finding.otherLine}) {
      if (line > 0) marks.push_back({line, colour, finding.message});
    }
  }
}

// The line whose request is on show is tinted.
void addHeatMarks(const Subject& subject, const TrafficView& view, std::vector<LineMark>& marks) {
  const LaunchTraffic* traffic = trafficOnShow(subject);
  if (traffic == nullptr) return;
  for (const LineHeat& heat : heatOf(*traffic))
    marks.push_back({heat.line, heat.colour, heat.text, LineMark::Kind::Heat, heat.share, heat.label});
  const LineTraffic* chosen = view.isOpen ? chosenLineOf(*traffic, view) : nullptr;
  if (chosen != nullptr) marks.push_back({chosen->line(), theme().accent, "", LineMark::Kind::Pointed});
}

}  // namespace

std::vector<LineMark> marksOfRun(const Subject& subject, const View& view, int litLine) {
  std::vector<LineMark> marks;
  if (const int line = subject.hasThreads() && !view.traffic.isOpen ? view.threads.inside.line() : 0; line > 0)
    marks.push_back({line, theme().accent, tr("inside.current_line"), LineMark::Kind::Current});
  // While the user steps, the pointer must not scroll that line away.
  if (litLine > 0 && marks.empty()) marks.push_back({litLine, theme().accent, "", LineMark::Kind::Pointed});
  // A finding's text and a line's traffic would both give a prediction away.
  if (view.hidesResult) return marks;
  addFindingMarks(subject.findings(), marks);
  addHeatMarks(subject, view.traffic, marks);
  // A program's text has the calls of all steps.
  if (subject.request.scene.recording) addFindingMarks(subject.diagnosis->findings, marks);
  return marks;
}

int tellingLine(const Subject& subject, const std::vector<LineMark>& marks) {
  for (const Finding& finding : subject.findings()) {
    if (finding.severity != Severity::Note && finding.line > 0) return finding.line;
  }
  const auto heatOf = [](const LineMark& mark) { return mark.kind == LineMark::Kind::Heat ? mark.share : -1; };
  const auto hottest = std::ranges::max_element(marks, {}, heatOf);
  return hottest != marks.end() && heatOf(*hottest) >= 0 ? hottest->line : 0;
}

}  // namespace pitchlab
