#include "app/ui/panels/inside/inside_panels.hpp"
#include "app/ui/widgets/painter.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "core/analysis/stepping/positions.hpp"

namespace pitchlab {
namespace {

constexpr double kTrackMargin = 10;

// All moments of the block along a line, with a tick for each barrier.
void momentScrubber(InsideView& inside, float width) {
  const std::vector<Moment>& moments = inside.block->moments;
  ImGui::InvisibleButton("moments", {width, ImGui::GetFrameHeight()});
  const Point from = pointOf(ImGui::GetItemRectMin()) + Point{kTrackMargin, ImGui::GetFrameHeight() / 2};
  const double length = width - 2 * kTrackMargin;
  const auto last = static_cast<double>(moments.size() - 1);
  const double stride = length / std::max(last, 1.0);
  if (ImGui::IsItemActive())
    inside.moment = std::lround(std::clamp((ImGui::GetIO().MousePos.x - from.x) / stride, 0.0, last));
  finishControl("inside.scrubber");

  const Point knob = from + Point{static_cast<double>(inside.shownMoment()) * stride, 0};
  Picture picture = newPicture();
  picture.fill({from.x, from.y - 2, from.x + length, from.y + 2}, theme().rule, 2);
  picture.fill({from.x, from.y - 2, knob.x, from.y + 2}, theme().accent, 2);
  const bool hasRoomForTicks = moments.back().barriers * 4 < length;
  for (size_t index = 0; index < moments.size() && hasRoomForTicks; ++index) {
    const double x = std::round(from.x + static_cast<double>(index) * stride);
    if (moments[index].isBarrier) picture.fill({x - 1, from.y - 6, x + 1, from.y + 6}, theme().muted);
  }
  picture.outline(Box::around(knob, 8), theme().ink, 2.5, 8);
  paint(picture);
}

}  // namespace

void insideButtons(ThreadView& threads) {
  InsideView& inside = threads.inside;
  if (!threads.picked) inside.question.reset();
  if (inside.question) {
    if (buttonIf(true, "inside.ask", true, 0, ImGuiKey_I)) inside.ask(inside.question->cell);
  } else if (buttonIf(true, "inside.enter", true, 0, ImGuiKey_I)) {
    inside.moment = 0;
  }
}

void stepBar(const Subject& subject, ThreadView& threads, bool takesKeys) {
  InsideView& inside = threads.inside;
  const FontScope font(Font::Sans, 15);
  const int warp = warpOf(threads.focus().thread);
  const bool isReady = inside.hasMoment();
  const size_t moment = isReady ? inside.shownMoment() : 0;
  const size_t last = isReady ? inside.block->moments.size() - 1 : 0;
  const auto move = [&](const Control& control, bool isForward, Stride stride, ImGuiKey key) {
    const bool isUsual = isForward && stride == Stride::Line;
    if (buttonIf(isForward ? moment < last : moment > 0, control, isUsual, 0, takesKeys ? key : ImGuiKey_None))
      inside.moment = (isForward ? momentAfter : momentBefore)(*inside.block, moment, warp, stride);
    ImGui::SameLine(0, 4);
  };
  // A block without barriers has no use for their buttons.
  const bool hasBarriers = !isReady || inside.block->moments.back().barriers > 0;
  if (hasBarriers) move("inside.barrier_back", false, Stride::Barrier, ImGuiKey_UpArrow);
  move("inside.line_back", false, Stride::Line, ImGuiKey_LeftArrow);
  move("inside.line_on", true, Stride::Line, ImGuiKey_RightArrow);
  if (hasBarriers) move("inside.barrier_on", true, Stride::Barrier, ImGuiKey_DownArrow);

  const float rest = buttonWidth("inside.leave") + 8;
  const float labelWidth = std::min(230.0F, freeWidth() - rest - 70);
  if (isReady) {
    if (takesKeys && shortcut(ImGuiKey_Home)) inside.moment = 0;
    if (takesKeys && shortcut(ImGuiKey_End)) inside.moment = last;
    momentScrubber(inside, freeWidth() - rest - labelWidth - 8);
    ImGui::SameLine(0, 8);
    labelText(positionText(*inside.block, inside.shownMoment(), subject.plan().recording.get()),
              {Font::Sans, 15, theme().muted}, labelWidth);
    ImGui::SameLine(0, 8);
  }
  alignRight(buttonWidth("inside.leave"));
  if (buttonIf(true, "inside.leave", false, 0, ImGuiKey_Escape)) {
    inside.moment.reset();
    inside.question.reset();
  }
}

}  // namespace pitchlab
