#include "app/ui/workbench.hpp"

#include "app/ui/form.hpp"
#include "app/ui/report_panels.hpp"
#include "app/ui/top_bar.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr double kBarHeight = 46;
constexpr double kToolbarHeight = 44;
// A small scene runs within this, so its picture follows an edit in the same frame.
constexpr std::chrono::milliseconds kPatience{12};
constexpr double kNoticeableWait = 0.35;

void rule(Point from, Point to) {
  ImGui::GetWindowDrawList()->AddRectFilled(vectorOf(from), vectorOf(to + Point{1, 1}), packed(theme().rule));
}

}  // namespace

Workbench::Workbench(const WindowOptions& options, std::function<void()> wake)
    : runner_(options.backend, std::move(wake)) {
  buffers_.allowInterop(!options.avoidInterop);
}

void Workbench::openFile(const std::string& path) {
  if (const auto opened = files_.open(path); !opened) workspace_.notice = Notice{opened.error()};
}

void Workbench::catchUp() {
  if (const Result<Gpu>* gpu = runner_.gpu(); gpu != nullptr && *gpu) workspace_.useProfile((*gpu)->profile);
  if (!runner_.isBusy()) idleAt_ = ImGui::GetTime();
  runner_.request(workspace_.request());
  const auto outcome = runner_.take(kPatience);
  if (!outcome) return;
  idleAt_ = ImGui::GetTime();
  subject_ = *outcome ? **outcome : nullptr;
  runFailure_ = *outcome ? "" : outcome->error();
  if (!subject_) return;
  if (const auto result = buffers_.show(subject_->trace(), subject_->shownBuffers()); !result)
    workspace_.notice = Notice{result.error()};
}

void Workbench::drawNotice() {
  noticeBox_ = {};
  if (!workspace_.notice) return;
  const Notice notice = *workspace_.notice;
  const FontScope font(Font::Sans, 15);
  const auto room = static_cast<float>(std::min(canvasBox_.width() - 100, 760.0));
  const std::string text = brokenAtSpaces(notice.text, room - 2);
  const ImVec2 size = ImGui::CalcTextSize(text.c_str(), nullptr, false, room) + ImVec2(50, 16);
  const ImVec2 corner = vectorOf({std::round(canvasBox_.centre().x - size.x / 2), canvasBox_.bottom - size.y - 6});
  const ImU32 ink = packed(notice.isError ? theme().alarm : theme().good);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, corner + size, packed(notice.isError ? theme().alarmFill : theme().goodFill), 7);
  list.AddRect(corner, corner + size, ink, 7);
  list.AddText(nullptr, 0, corner + ImVec2(14, 8), ink, text.c_str(), nullptr, room);
  list.AddText(corner + ImVec2(size.x - 24, 8), ink, "×");
  noticeBox_ = {corner.x, corner.y, corner.x + size.x, corner.y + size.y};
}

// Comes before the canvas, since the first item under the pointer gets the click.
void Workbench::handleNotice() {
  if (!workspace_.notice || noticeBox_.isEmpty()) return;
  ImGui::SetCursorScreenPos(vectorOf(noticeBox_.corner()));
  const bool isDismissed = ImGui::InvisibleButton("notice", vectorOf({noticeBox_.width(), noticeBox_.height()}));
  finishControl({"notice", "", tr("notice.dismiss")});
  // Good news needs no answer, so it goes with the next click anywhere.
  if (isDismissed || (!workspace_.notice->isError && ImGui::IsMouseClicked(ImGuiMouseButton_Left)))
    workspace_.notice.reset();
}

// A slow run leaves the last picture on show, which must not pass for the current one.
void Workbench::drawVeil() const {
  if (!isBehind()) return;
  Picture picture = newPicture();
  picture.fill(canvasBox_, theme().canvas.faded(0.7));
  picture.text(canvasBox_.centre(), tr("pane.running"), {Font::SansBold, 22, theme().ink, Align::Centre});
  paint(picture);
}

bool Workbench::isBehind() const { return ImGui::GetTime() - idleAt_ > kNoticeableWait; }

void Workbench::drawMain(const Box& box) {
  const double reportTop = box.bottom - std::round(std::clamp(box.height() * 0.215, 140.0, 210.0));
  canvasBox_ = {box.left, box.top + kToolbarHeight, box.right, reportTop};
  {
    const Panel panel("toolbar", {box.left, box.top, box.right, canvasBox_.top}, theme().canvas, {20, 10});
    toolbar(workspace_, toolbox_, subject());
  }
  {
    const Panel panel("picture", canvasBox_, theme().canvas, {0, 0});
    handleNotice();
    canvas_.handleInput(workspace_, toolbox_, subject_, canvasBox_);
    catchUp();
    if (subject_) {
      canvas_.draw(workspace_, *subject_, canvasBox_, {&cells_, &buffers_});
    } else {
      ImGui::SetCursorPos({24, 24});
      wrappedText(runFailure_, theme().muted);
    }
    drawVeil();
    drawNotice();
  }
  if (!subject_ || isBehind()) return;
  const double middle = std::round(box.left + box.width() * 0.6);
  rule({box.left, reportTop}, {box.right, reportTop});
  rule({middle, reportTop}, {middle, box.bottom});
  {
    const Panel panel("code", {box.left, reportTop + 1, middle, box.bottom}, theme().canvas, {20, 9});
    codePanel(workspace_, *subject_);
  }
  const Panel panel("account", {middle + 1, reportTop + 1, box.right, box.bottom}, theme().canvas, {18, 9});
  accountPanel(*subject_);
}

void Workbench::draw() {
  widgetMemory().places.clear();
  const std::string fieldBefore = widgetMemory().typingIn;
  const Point size = pointOf(ImGui::GetIO().DisplaySize);
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(vectorOf(size));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
  ImGui::Begin("Pitchlab", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar(3);

  const double sidebarWidth = size.x >= 1600 ? 330 : 304;
  {
    const Panel panel("sidebar", {0, kBarHeight + 1, sidebarWidth, size.y}, theme().panel, {14, 8}, true);
    sidebar(workspace_, subject());
  }
  drawMain({sidebarWidth + 1, kBarHeight + 1, size.x, size.y});
  {
    // Last, so that the badge describes the picture of this frame.
    const Panel panel("bar", {0, 0, size.x, kBarHeight}, theme().panel, {14, 10});
    topBar(workspace_, files_, badge());
  }
  rule({0, kBarHeight}, {size.x, kBarHeight});
  rule({sidebarWidth, kBarHeight}, {sidebarWidth, size.y});
  files_.drawDialogs();
  ImGui::End();
  const bool movedToAnotherField = !fieldBefore.empty() && fieldBefore != widgetMemory().typingIn;
  if (!ImGui::IsAnyItemActive() || movedToAnotherField) workspace_.endGesture();
}

}  // namespace pitchlab
