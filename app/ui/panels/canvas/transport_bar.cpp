#include "app/ui/panels/canvas/transport_bar.hpp"

#include "app/ui/widgets/form.hpp"
#include "app/ui/widgets/painter.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr double kRowSeconds = 0.3;
constexpr double kStepSeconds = 0.8;
// A tall copy plays several rows at a time.
constexpr int64_t kMostTicks = 24;
// The room at each end of the scrubber.
constexpr double kScrubberMargin = 10;
constexpr float kButtonWidth = 38;

// A place in the scene: after a step, or within a copy or a memset that has done some of its rows.
struct PlayPosition {
  size_t step = 0;
  std::optional<int64_t> rowsDone = {};
};

std::string positionText(const Snapshot& open, std::optional<int64_t> rowsDone) {
  const auto step = static_cast<int64_t>(open.step) + 1;
  if (!rowsDone) return tr("transport.step", step, std::ssize(open.scene.steps));
  return tr("transport.row", step, *rowsDone, open.rows.count);
}

// One of the four buttons around Play.
bool stepButton(bool isEnabled, const Control& control, ImGuiKey key) {
  const bool isPressed = buttonIf(isEnabled, control, false, kButtonWidth, key);
  ImGui::SameLine(0, 4);
  return isPressed;
}

// `place` counts steps along the scrubber, which has `stride` pixels to each. Near a dot, it snaps to the whole step.
PlayPosition positionAt(const Plan& plan, double place, double stride) {
  const auto next = static_cast<size_t>(std::ceil(place));
  const int64_t rows = rowsOfStep(plan, next).count;
  if (rows < 2 || std::abs(place - std::round(place)) * stride < 7) return {static_cast<size_t>(std::lround(place))};
  return {next, std::llround(std::floor((place - std::floor(place)) * static_cast<double>(rows)))};
}

// Each step ends at its dot, and its rows lie on the way there.
void scrubber(const Snapshot& open, std::optional<int64_t> rowsDone, const Subject* subject, float width,
              std::optional<PlayPosition>& chosen) {
  ImGui::InvisibleButton("scrubber", {width, ImGui::GetFrameHeight()});
  const Point from = pointOf(ImGui::GetItemRectMin()) + Point{kScrubberMargin, ImGui::GetFrameHeight() / 2};
  const size_t count = open.scene.steps.size();
  const double length = width - 2 * kScrubberMargin;
  const double stride = length / static_cast<double>(std::max<size_t>(count - 1, 1));
  if (ImGui::IsItemActive()) {
    const double place = std::clamp((ImGui::GetIO().MousePos.x - from.x) / stride, 0.0, static_cast<double>(count - 1));
    chosen = positionAt(open.plan, place, stride);
  }
  finishControl("transport.scrubber");

  auto knobPlace = static_cast<double>(open.step);
  if (rowsDone && open.step > 0)
    knobPlace -= 1 - static_cast<double>(*rowsDone) / static_cast<double>(std::max<int64_t>(open.rows.count, 1));
  const Point knob = from + Point{knobPlace * stride, 0};
  Picture picture = newPicture();
  picture.fill({from.x, from.y - 2, from.x + length, from.y + 2}, theme().rule, 2);
  picture.fill({from.x, from.y - 2, knob.x, from.y + 2}, theme().accent, 2);

  // Where the dots would run into each other, only steps with a finding get one.
  for (size_t step = 0; step < count; ++step) {
    const Point dot = from + Point{static_cast<double>(step) * stride, 0};
    const Severity worst =
        subject != nullptr ? subject->diagnosis->worstAt(step).value_or(Severity::Note) : Severity::Note;
    if (worst != Severity::Note) {
      picture.fill(Box::around(dot, 5.5), worst == Severity::Error ? theme().alarm : theme().highlight, 5.5);
    } else if (stride >= 9) {
      picture.fill(Box::around(dot, 4), step <= open.step ? theme().accent : theme().faint, 5.5);
    }
  }
  picture.outline(Box::around(knob, 8), theme().ink, 2.5, 8);
  paint(picture);
}

// The two lists that set any two buffers side by side.
void comparisonMenu(const Snapshot& open, const Subject* subject, Selection& selection, View& view) {
  if (!beginMenu("compare.menu", selection.sideBySide.has_value())) return;
  std::vector<std::string> names;
  for (const Buffer& buffer : open.plan.buffers) {
    if (buffer.isAliveAfter(open.step)) names.push_back(buffer.name);
  }
  for (size_t side = 0; side < 2 && subject != nullptr; ++side) {
    const Control control = side == 0 ? "compare.left" : "compare.right";
    rowLabel(control.label, 50);
    if (const auto chosen = dropdown(control, names, positionIn(names, subject->namesOnShow().at(side)), 170))
      selection.compare(*subject, side, names[*chosen], view);
  }
  ImGui::BeginDisabled(!selection.sideBySide);
  if (listItem("compare.end", false)) selection.sideBySide.reset();
  ImGui::EndDisabled();
  ImGui::EndPopup();
}

}  // namespace

void TransportBar::stopIfInterrupted(const Snapshot& open) {
  if (playing_ && (playing_->step != open.step || playing_->scene != open.scene)) playing_.reset();
}

void TransportBar::advance(SceneEditor& editor, const Snapshot& open, std::optional<int64_t> rowsDone) {
  stopIfInterrupted(open);
  if (!playing_ || ImGui::GetTime() < playing_->nextTick) return;
  const size_t last = open.scene.steps.size() - 1;
  PlayPosition next{open.step};
  if (rowsDone) {
    next.rowsDone = *rowsDone + (open.rows.count + kMostTicks - 1) / kMostTicks;
  } else if (open.step < last) {
    next = {open.step + 1, 0};
  }
  const bool isWithinStep = next.rowsDone && *next.rowsDone < rowsOfStep(open.plan, next.step).count;
  playing_->step = next.step;
  playing_->nextTick = ImGui::GetTime() + (isWithinStep ? kRowSeconds : kStepSeconds);
  if (!isWithinStep && next.step == last) playing_.reset();
  editor.showStep(next.step, next.rowsDone);
}

void TransportBar::draw(SceneEditor& editor, const Snapshot& open, const Subject* subject, Selection& selection,
                        View& view) {
  stopIfInterrupted(open);
  if (!open.hasSteps()) return;
  const FontScope font(Font::Sans, 15);
  const std::optional<int64_t> rowsDone = selection.rowsDone;
  const size_t last = open.scene.steps.size() - 1;
  const bool canGoOn = open.step < last || rowsDone;

  // The buttons, and the keys that go row by row.
  std::optional<PlayPosition> chosen;
  if (stepButton(open.step > 0, "transport.first", ImGuiKey_Home)) chosen = PlayPosition{0};
  if (stepButton(open.step > 0, "transport.back", ImGuiKey_LeftArrow)) chosen = PlayPosition{open.step - 1};
  Control play("transport.play");
  if (isPlaying()) play.label = tr("transport.pause");
  const bool togglesPlaying = button(play, true, 64) || shortcut(ImGuiKey_Space);
  ImGui::SameLine(0, 4);
  if (stepButton(canGoOn, "transport.forward", ImGuiKey_RightArrow))
    chosen = PlayPosition{rowsDone ? open.step : open.step + 1};
  if (stepButton(canGoOn, "transport.last", ImGuiKey_End)) chosen = PlayPosition{last};
  if (shortcut(ImGuiKey_DownArrow)) chosen = {open.step, rowsDone.value_or(open.rows.count) + 1};
  if (shortcut(ImGuiKey_UpArrow)) chosen = {open.step, std::max<int64_t>(rowsDone.value_or(open.rows.count) - 1, 0)};

  // The scrubber gets the room that the controls after it leave.
  const float labelWidth = freeWidth() > 600 ? 168 : 118;
  const float rest = labelWidth + buttonWidth("transport.map") + buttonWidth("compare.menu") + 24;
  ImGui::SameLine();
  scrubber(open, rowsDone, subject, std::max(freeWidth() - rest, 40.0F), chosen);
  ImGui::SameLine();
  labelText(positionText(open, rowsDone), {Font::Sans, 15, theme().muted}, labelWidth);
  if (buttonAfter(kGap, "transport.map", view.showsMap) || shortcut(ImGuiKey_M)) selection.showsMap = !view.showsMap;
  ImGui::SameLine();
  comparisonMenu(open, subject, selection, view);

  // Playing starts with the first row of the step on show, or with the first step if there is nothing left to play.
  if (togglesPlaying && !playing_) {
    const bool isAtTheEnd = open.step == last && open.rows.count == 0;
    playing_ = {open.scene, isAtTheEnd ? 0 : open.step, ImGui::GetTime() + kStepSeconds / 2};
    return editor.showStep(playing_->step, rowsDone.value_or(0));
  }
  if (togglesPlaying || chosen) playing_.reset();
  if (chosen) editor.showStep(chosen->step, chosen->rowsDone);
}

}  // namespace pitchlab
