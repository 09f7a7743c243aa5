#include "app/ui/panels/canvas/traffic_panel.hpp"

#include "app/ui/widgets/form.hpp"
#include "app/ui/widgets/painter.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "core/analysis/traffic/distinct_launches.hpp"
#include "core/analysis/traffic/traffic_text.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/module.hpp"

namespace pitchlab {
namespace {

// The launch on show joins those beside it, so that it stays when the user goes to another step.
void toggleBeside(const Subject& subject, TrafficView& view, size_t step) {
  view.beside = launchesOnBoard(subject, view);
  if (std::erase(view.beside, step) == 0) {
    if (view.beside.size() == kMostLaunchesSideBySide)
      view.beside.erase(view.beside.begin() + (view.beside.front() == subject.request.step ? 1 : 0));
    view.beside.push_back(step);
  }
  if (view.beside == std::vector{subject.request.step}) view.beside.clear();
}

}  // namespace

void TrafficPanel::drawBoard(const Subject& subject, TrafficView& view, const Box& box) {
  Picture picture = newPicture();
  const std::optional<Point> pointer = ImGui::IsWindowHovered() ? std::optional(mousePoint()) : std::nullopt;
  const std::vector<TrafficRow> rows = drawTrafficBoard(picture, subject, view, box, pointer);
  paint(picture);
  for (const TrafficRow& row : rows) {
    const std::string line = row.line > 0 ? "/" + std::to_string(row.line) : "";
    const Control control{"traffic/" + std::string(nameOf(row.kind)) + line, "",
                          trafficText(row.kind, row.count) + "\n" + tr("traffic.click")};
    // Each launch has the same rows.
    ImGui::PushID(static_cast<int>(&row - rows.data()));
    if (invisibleButton(control.id.c_str(), row.box)) std::tie(view.line, view.kind) = std::tie(row.line, row.kind);
    if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    finishControl(control);
    ImGui::PopID();
  }
}

void TrafficPanel::findCandidates(const Subject& subject) {
  if (candidatesOf_.lock() == subject.diagnosis) return;
  candidatesOf_ = subject.diagnosis;
  candidates_.clear();
  const Trace& trace = wholeTraceOf(subject);
  std::set<const Kernel*> named;
  for (const size_t step : distinctLaunchesOf(trace)) {
    const Kernel& kernel = kernelAt(trace, step);
    const bool isFirst = named.insert(&kernel).second;
    candidates_.push_back({step, excerpt(kernel.name) + (isFirst ? "" : " · " + std::to_string(step + 1))});
  }
}

void TrafficPanel::drawBar(const Subject& subject, TrafficView& view) {
  const FontScope font(Font::Sans, 15);
  findCandidates(subject);
  const std::vector<size_t> shown = launchesOnBoard(subject, view);
  const auto controlOf = [](const Candidate& each) {
    const std::string number = std::to_string(each.step + 1);
    return Control{"traffic.launch/" + number, each.label, tr("traffic.launch_help", number)};
  };
  std::vector<Candidate> others = candidates_;
  std::erase_if(others, [&](const Candidate& each) {
    return haveSameTraffic(wholeTraceOf(subject), each.step, subject.request.step) &&
           (each.step == subject.request.step || std::ranges::count(shown, each.step) == 0);
  });
  inlineLabel(!others.empty() ? tr("traffic.beside") : tr("traffic.key"));

  // Those that have no room go in a menu.
  auto next = others.begin();
  const float reserved = buttonWidth("traffic.more") + buttonWidth("traffic.close") + 3 * kGap;
  for (ImGui::SameLine(0, kGap); next != others.end(); ++next, ImGui::SameLine(0, 4)) {
    if (buttonWidth(controlOf(*next)) + reserved > freeWidth()) break;
    if (button(controlOf(*next), std::ranges::count(shown, next->step) > 0)) toggleBeside(subject, view, next->step);
  }
  if (next != others.end() && beginMenu("traffic.more")) {
    for (; next != others.end(); ++next) {
      if (listItem(controlOf(*next), std::ranges::count(shown, next->step) > 0))
        toggleBeside(subject, view, next->step);
    }
    ImGui::EndPopup();
  }
  ImGui::SameLine();
  alignRight(buttonWidth("traffic.close"));
  if (buttonIf(true, "traffic.close", false, 0, ImGuiKey_Escape)) view.isOpen = false;
}

}  // namespace pitchlab
