#include "app/ui/panels/inside/inside_panels.hpp"
#include "app/ui/widgets/painter.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "app/view/inside/thread_column.hpp"
#include "core/base/text.hpp"
#include "core/engine/kernel/incident_text.hpp"

namespace pitchlab {
namespace {

// Gives whether the box was clicked.
bool clickable(const Control& control, const Box& box) {
  const bool isClicked = invisibleButton(control.id.c_str(), box, ImGuiButtonFlags_EnableNav);
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  finishControl(control);
  return isClicked;
}

}  // namespace

void threadPanel(const Subject& subject, View& view) {
  ThreadView& threads = view.threads;
  const Launch& launch = *subject.launch();
  const Point corner = nextCorner();
  const double width = freeWidth();
  Picture picture = newPicture();
  const ThreadColumn column = drawThreadColumn(picture, subject, view, Box::at(corner, {width, 1e5}));
  paint(picture);

  const int64_t block = threads.focus().block;
  if (!column.lanes.isEmpty()) {
    Control lanes("inside.lane_map");
    const std::optional<int> under = column.threadAt(mousePoint());
    const bool exists = under && *under < volumeOf(launch.block);
    if (exists)
      lanes.tip = tr("inside.lane", threadText(launch, {block, *under}), int64_t{warpOf(*under)}, int64_t{*under % 32});
    if (clickable(lanes, column.lanes) && exists) threads.picked = {block, *under};
  }
  for (size_t row = 0; row < column.links.size(); ++row) {
    const ThreadColumn::Link& link = column.links[row];
    if (!clickable(Control("inside.trail_row").of(std::to_string(row)), link.box)) continue;
    threads.inside.moment = link.moment;
    threads.picked = {block, link.thread};
  }
  ImGui::SetCursorScreenPos(vectorOf({corner.x, column.bottom}));
  if (threads.inside.question) {
    if (linkButton("inside.forget")) threads.inside.question.reset();
  } else {
    const FontScope font(Font::Sans, kSmallTextSize);
    wrappedText(tr("inside.hint"), theme().muted);
  }
}

}  // namespace pitchlab
