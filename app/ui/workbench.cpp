#include "app/ui/workbench.hpp"

#include "app/ui/form.hpp"
#include "app/ui/top_bar.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr double kBarHeight = 46;
constexpr double kToolbarHeight = 44;
constexpr double kTransportHeight = 39;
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
  const double transportTop = box.bottom - kTransportHeight;
  const double reportTop =
      transportTop - std::round(code_.isTall() ? box.height() * 0.45 : std::clamp(box.height() * 0.215, 136.0, 210.0));
  {
    const Panel panel("transport", {box.left, transportTop + 1, box.right, box.bottom}, theme().panel, {14, 6});
    transport_.draw(workspace_, subject());
  }
  rule({box.left, transportTop}, {box.right, transportTop});
  canvasBox_ = {box.left, box.top + kToolbarHeight, box.right, reportTop};
  {
    const Panel panel("toolbar", {box.left, box.top, box.right, canvasBox_.top}, theme().canvas, {20, 10});
    toolbar(workspace_, toolbox_, subject());
  }
  {
    const Panel panel("picture", canvasBox_, theme().canvas, {0, 0});
    notice_.handleInput(workspace_);
    canvas_.handleInput(workspace_, toolbox_, subject_, canvasBox_);
    catchUp();
    if (subject_) {
      canvas_.draw(workspace_, *subject_, canvasBox_, {&cells_, &buffers_});
    } else {
      ImGui::SetCursorPos({24, 24});
      wrappedText(runFailure_, theme().muted);
    }
    drawVeil();
    notice_.draw(workspace_, canvasBox_);
  }
  if (subject_ && !isBehind()) drawReport({box.left, reportTop, box.right, transportTop});
}

void Workbench::drawReport(const Box& box) {
  const double middle = std::round(box.left + box.width() * 0.54);
  rule(box.corner(), {box.right, box.top});
  rule({middle, box.top}, {middle, box.bottom});
  {
    const Panel panel("code", {box.left, box.top + 1, middle, box.bottom}, theme().canvas, {14, 6});
    code_.draw(workspace_, files_, subject_);
  }
  const Panel panel("account", {middle + 1, box.top + 1, box.right, box.bottom}, theme().canvas, {14, 6});
  account_.draw(workspace_, *subject_);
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
    sidebar(workspace_, subject(), dialogs_);
  }
  drawMain({sidebarWidth + 1, kBarHeight + 1, size.x, size.y});
  {
    // Last, so that the badge describes the picture of this frame.
    const Panel panel("bar", {0, 0, size.x, kBarHeight}, theme().panel, {14, 10});
    topBar(workspace_, files_, badge());
  }
  rule({0, kBarHeight}, {size.x, kBarHeight});
  rule({sidebarWidth, kBarHeight}, {sidebarWidth, size.y});
  if (!ImGui::GetIO().WantTextInput && shortcut(ImGuiMod_Ctrl | ImGuiKey_V)) {
    const char* clipboard = ImGui::GetClipboardText();
    dialogs_.openPaste(clipboard != nullptr ? clipboard : "");
  }
  dialogs_.draw();
  files_.drawDialogs();
  ImGui::End();
  const bool movedToAnotherField = !fieldBefore.empty() && fieldBefore != widgetMemory().typingIn;
  if (!ImGui::IsAnyItemActive() || movedToAnotherField) workspace_.endGesture();
}

}  // namespace pitchlab
