#include "app/ui/shell/workbench.hpp"

#include "app/ui/panels/canvas/lanes_bar.hpp"
#include "app/ui/panels/inside/inside_panels.hpp"
#include "app/ui/panels/sidebar/sidebar.hpp"
#include "app/ui/shell/keyboard.hpp"
#include "app/ui/shell/top_bar.hpp"
#include "app/ui/widgets/dialog.hpp"
#include "app/ui/widgets/progress_bar.hpp"
#include "app/ui/widgets/splitter.hpp"
#include "app/view/hover.hpp"
#include "app/view/inside/thread_column.hpp"
#include "app/view/launch/cell_access.hpp"
#include "app/view/stream_lanes.hpp"
#include "core/analysis/findings/program_findings.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr double kBarHeight = 46;
constexpr double kCompactBarHeight = 36;
constexpr double kToolbarHeight = 44;
constexpr double kComparisonHeight = 32;
constexpr double kTransportHeight = 39;
constexpr double kThreadBarHeight = 30;
// A small scene runs within this, so its picture follows an edit in the same frame.
constexpr std::chrono::milliseconds kWaitInFrame{12};
constexpr double kNoticeableWait = 0.35;
constexpr double kProgressWidth = 380;

// Dims the picture, and says why on a banner. Gives where that is.
Box drawBanner(const Box& canvas, double opacity, const std::string& text, Point at, double roomBelow = 0,
               double leastWidth = 0) {
  Picture picture = newPicture();
  picture.fill(canvas, theme().canvas.faded(opacity));
  const TextStyle style{Font::SansBold, 19, theme().ink, Align::Centre};
  const double half = std::max({picture.widthOf(text, style), leastWidth, 100.0}) / 2 + 18;
  const Box box{at.x - half, at.y - 22, at.x + half, at.y + 22 + roomBelow};
  picture.fill(box, theme().canvas, 8);
  picture.outline(box, theme().faint, 1, 8);
  picture.text(at, text, style);
  paint(picture);
  return box;
}

// The thread and the source line that touched the cell under the pointer.
std::optional<Witness> visitorUnderPointer(const Subject* subject, const View& view, const Box& canvas) {
  if (subject == nullptr || !subject->hasThreads() || !view.pointer) return std::nullopt;
  const Stage stage = layOutStage(*subject, view, canvas);
  const auto cell = cellUnder(stage, *view.pointer);
  return cell ? lastAccessTo(*subject, cell->pane->matrix().buffer, cell->offset) : std::nullopt;
}

void explainMissingPicture(const Scene& scene, const std::string& runFailure) {
  if (!scene.recording || !scene.steps.empty()) return wrappedText(runFailure, theme().muted);
  // A program that did not build, or ended before its first CUDA call.
  const Recording& recording = *scene.recording;
  const Child child("program", ImGui::GetContentRegionAvail() - ImVec2(24, 12));
  const std::string advice = recording.errors.empty() ? tr("running.no_steps") : tr("running.mend_and_save");
  wrappedText(sentences({endingText(recording), advice}), recording.ending == Ending() ? theme().ink : theme().alarm);
  for (const CompilerError& error : recording.errors) {
    ImGui::Spacing();
    const std::string text =
        error.line > 0 ? tr("kernel.on_line", lineText(&recording, error.line), error.text) : error.text;
    wrappedText(withoutControlCharacters(text), theme().ink);
  }
}

double sidebarWidthIn(Point window) {
  if (window.x < 1200) return 270;
  return window.x >= 1600 ? 330 : 304;
}

}  // namespace

Workbench::Workbench(const WindowOptions& options, Platform platform)
    : platform_(std::move(platform)),
      preferences_(options),
      workspace_(options.backends, platform_.wake),
      autosave_(workspace_, files_, classroom_.authoring, options) {
  files_.openLink = [this](const std::string& address) { return linkOpener_.open(address); };
  buffers_.allowInterop(!options.avoidInterop);
  if (page() == nullptr) return;
  report_.code.desktopAddress = page()->desktopAddress;
  race_.canRaceAgain = false;
  buffers_.skipChecks();
}

void Workbench::openFile(const std::string& path) {
  workspace_.compiling.afterwards([this, path] { workspace_.report(files_.open(path)); });
}

// Asks for a run of the open scene, and takes the latest that has finished.
void Workbench::followRun() {
  if (runner_.hasGpu()) workspace_.useProfile((*runner_.gpu())->profile);
  if (!runner_.isBusy() && !isCompiling()) idleAt_ = ImGui::GetTime();
  runner_.request(workspace_.request(), buffers_.route() != Route::Interop, files_.program.takeRun());
  const auto outcome = runner_.take(kWaitInFrame);
  if (!outcome) return;
  idleAt_ = ImGui::GetTime();
  subject_ = *outcome ? **outcome : nullptr;
  runFailure_ = *outcome ? "" : outcome->error();
  if (subject_) buffers_.show(subject_->trace());
}

// A slow run leaves the last picture on show, which must not pass for the current one.
void Workbench::drawVeil() {
  const LaunchReport* report = subject_ ? subject_->report() : nullptr;
  const bool wasStopped = report != nullptr && report->find(IncidentKind::Cancelled) != nullptr;
  const Point middle = canvasBox_.centre();
  if (!isBehind() && !wasStopped) {
    if (!report_.code.isAheadOfPicture() || (report == nullptr && files_.program.notBuilt() == nullptr)) return;
    drawBanner(canvasBox_, 0.55, tr("source.showing_older"), {middle.x, canvasBox_.bottom - 30});
    return;
  }
  if (isCompiling()) {
    drawBanner(canvasBox_, 0.7, tr("source.compiling"), middle - Point{0, 20});
    return;
  }
  const LaunchProgress::Glance progress = isBehind() ? runner_.progress().glance() : LaunchProgress::Glance();
  const double roomForProgress = progress.text.empty() ? 0 : kProgressHeight + 10;
  const Box banner =
      drawBanner(canvasBox_, 0.7, isBehind() ? tr("pane.running") : tr("pane.stopped"), middle - Point{0, 20},
                 38 + roomForProgress, progress.text.empty() ? 0 : kProgressWidth);
  if (!progress.text.empty())
    drawProgressBar(progress, {banner.left + 18, banner.bottom - roomForProgress}, banner.width() - 36);

  // Only a kernel can be stopped.
  if (!workspace_.snapshot()->plan.module) return;
  const Control control(isBehind() ? "pane.stop" : "pane.run_again");
  const Box box =
      Box::at(middle + Point{-buttonWidth(control) / 2, 2}, {buttonWidth(control), ImGui::GetFrameHeight()});
  const Panel panel("stop", box, theme().canvas.faded(0), {0, 0});
  if (!button(control, true)) return;
  if (isBehind()) return runner_.stop();
  runner_.runAgain();
}

void Workbench::drawPicture() {
  const Panel panel("picture", canvasBox_, theme().canvas, {0, 0});
  View& view = workspace_.view();

  // Input comes first, so that a small scene shows its effect in this very frame.
  notice_.handleInput(workspace_.notice);
  if (hasTrafficOnShow()) {
    view.pointer.reset();
  } else if (!classroom_.takesClicks(subject(), canvasBox_)) {
    const bool isCurrent = subject_ && workspace_.isShownBy(*subject_);
    canvas_.handleInput({workspace_, view, workspace_.selection}, toolbox_, subject_, isCurrent, canvasBox_);
  }
  workspace_.updateView();
  followRun();

  const std::optional<Witness> visitor = visitorUnderPointer(subject(), view, canvasBox_);
  litLine_ = visitor ? visitor->line : 0;
  threads_.fetchDetails(view.threads, subject_, visitor ? std::optional(visitor->thread) : std::nullopt);
  view.threads.inside.hasColumn = report_.code.isPlain;
  stepper_.follow(view.threads, subject_, subject_ && workspace_.isShownBy(*subject_), view.radix);
  const auto open = workspace_.snapshot();
  if (hasTrafficOnShow()) {
    TrafficPanel::drawBoard(*subject_, view.traffic, canvasBox_);
  } else if (subject_) {
    canvas_.draw(workspace_, *open, *subject_, view, canvasBox_, {&cells_, &buffers_});
  } else {
    ImGui::SetCursorPos({24, 24});
    explainMissingPicture(open->scene, runFailure_);
  }
  drawVeil();
  notice_.draw(workspace_.notice, canvasBox_);
}

bool Workbench::isBehind() const { return ImGui::GetTime() - idleAt_ > kNoticeableWait; }

bool Workbench::hasTrafficOnShow() {
  return subject_ && !classroom_.isHidden() && showsTraffic(*subject_, workspace_.view().traffic);
}

// In the toolbar's place. Gives its bottom.
double Workbench::drawTrafficBar(const Box& main) {
  const Box box{main.left, main.top, main.right, main.top + kToolbarHeight};
  const Panel panel("traffic", box, theme().canvas, {20, 10});
  traffic_.drawBar(*subject_, workspace_.view().traffic);
  return box.bottom;
}

bool Workbench::isStepping() {
  const View& view = workspace_.view();
  return subject_ && subject_->hasThreads() && view.threads.inside.isStepping() && !view.traffic.isOpen &&
         !classroom_.isHidden();
}

// Through the block's lines while the user steps, and else through the scene's steps.
void Workbench::drawTransport(const Box& box) {
  if (isStepping() || box.isEmpty()) transport_ = {};
  if (box.isEmpty()) return;
  const Panel panel("transport", box, theme().panel, {14, 6});
  if (isStepping()) return stepBar(*subject_, workspace_.view().threads, !classroom_.hasBar());
  // Playing waits for each picture, so that none is skipped.
  if (isPlaying() && subject_ && subject_->request == *workspace_.request())
    transport_.advance(workspace_, *workspace_.snapshot(), workspace_.selection.rowsDone);
  transport_.draw(workspace_, *workspace_.snapshot(), subject(), workspace_.selection, workspace_.view());
}

void Workbench::drawThreadPanel(const Box& box) {
  const Panel panel("thread", box, theme().panel, {14, 8}, true);
  if (isStepping()) threadPanel(*subject_, workspace_.view());
}

// Ends at `bottom`, and gives its top. Most scenes have no lanes.
double Workbench::drawLanes(const Box& main, double bottom) {
  if (!subject_ || classroom_.isHidden()) return bottom;
  const Box box{main.left, bottom - heightOfLanes(subject_->diagnosis->order), main.right, bottom};
  if (box.isEmpty()) return bottom;
  const Panel panel("lanes", box, theme().canvas, {0, 0});
  rule(box.corner(), {box.right, box.top});
  if (const auto step = lanesBar(*subject_, box); step && workspace_.isShownBy(*subject_)) workspace_.showStep(*step);
  return box.top;
}

// Gives its bottom. A comparison takes the place of the tools if there are none, and else a line of its own.
double Workbench::drawToolbar(const Box& main) {
  const auto open = workspace_.snapshot();
  Selection& selection = workspace_.selection;
  const bool hasSecondLine = canBePainted(*open) && selection.expectation;
  const double bottom = main.top + kToolbarHeight + (hasSecondLine ? kComparisonHeight : 0);
  const Panel panel("toolbar", {main.left, main.top, main.right, bottom}, theme().canvas, {20, 10});
  const float room = freeWidth() - widthOfViewControls(*open, selection) - kGap;
  if (canBePainted(*open)) {
    paintTools(workspace_, *open, subject(), toolbox_, room);
  } else {
    comparison_.draw(open, subject(), workspace_.view(), room);
  }
  ImGui::SameLine(0, kGap);
  const ToolbarRequest request = viewControls(workspace_, *open, subject(), selection, workspace_.view());
  if (request == ToolbarRequest::Race) openRace();
  if (request == ToolbarRequest::Compare) comparison_.openDialog(*open, subject());
  if (hasSecondLine) comparison_.draw(open, subject(), workspace_.view(), freeWidth());
  return bottom;
}

// All but the sidebar and the top bar. From the top: a lesson's bar, the toolbar, the picture, the thread bar, the
// lanes, the code and the account, and the transport bar. The picture gets the room that the others leave.
void Workbench::drawMain(Box box) {
  const bool hasHomework = !classroom_.hasBar() && homework_.drawBar(box);
  if (!hasHomework && classroom_.drawBar(subject_, badge(), box)) openRace();
  // A lesson has its own way through the steps.
  const double transportTop = box.bottom - (classroom_.hasBar() && !isStepping() ? 0 : kTransportHeight);
  report_.cover = classroom_.coverFor(subject());
  // Beside a column of code, the thread's panel takes the room of the account.
  const bool hasThreadPanel = isStepping() && report_.code.hasColumn() && !classroom_.isPresenting;
  const double reportTop = transportTop - (hasThreadPanel ? 0 : report_.heightIn(box));
  const Box edge{box.left + 3, reportTop - 2, box.right, reportTop + 3};
  if (const auto to = hasThreadPanel ? std::nullopt : splitter("editing.report_height", edge))
    report_.chosenHeight = transportTop - to->y;
  const bool hasTraffic = hasTrafficOnShow();
  const bool hasThreads =
      subject_ && subject_->hasThreads() && !hasTraffic && !report_.code.isPlain && !classroom_.isHidden();
  drawTransport({box.left, transportTop + 1, box.right, box.bottom});
  rule({box.left, transportTop}, {box.right, transportTop});
  // In a low window, a lesson's picture needs the toolbar's room. A double click still types in a cell.
  const bool hasToolbar = !report_.code.isPlain && (!classroom_.hasBar() || box.height() > 620);
  if (!hasToolbar || !canBePainted(*workspace_.snapshot())) toolbox_.tool = Tool::Select;
  const double lanesTop = drawLanes(box, reportTop);
  canvasBox_ = {box.left, box.top, box.right, lanesTop - (hasThreads ? kThreadBarHeight : 0)};
  if (hasTraffic || hasToolbar) canvasBox_.top = hasTraffic ? drawTrafficBar(box) : drawToolbar(box);
  const Box aside{box.right - kThreadColumnWidth - 28, canvasBox_.top, box.right, canvasBox_.bottom};
  if (hasThreadPanel) canvasBox_.right = aside.left;
  drawPicture();
  if (hasThreadPanel) drawThreadPanel(aside);
  if (hasThreads && subject_ && subject_->hasThreads()) {
    const Panel panel("threads", {box.left, canvasBox_.bottom, box.right, lanesTop}, theme().canvas, {20, 2});
    ThreadBar::draw(workspace_, *subject_, workspace_.view().threads);
  }
  report_.draw(isBehind() ? nullptr : subject_, {box.left, reportTop, box.right, transportTop}, litLine_);
}

void Workbench::drawCompact(Point size) {
  drawMain({0, kCompactBarHeight + 1, size.x, size.y});
  rule({0, kCompactBarHeight}, {size.x, kCompactBarHeight});
  const Panel panel("bar", {0, 0, size.x, kCompactBarHeight}, theme().panel, {10, 5});
  if (compactBar(workspace_, badge())) page()->visit("#" + linkMaker_.place().fragment, true);
}

void Workbench::drawPanels(Point size) {
  Box side{0, kBarHeight + 1, sidebarWidthIn(size), size.y};
  Box main{side.right + 1, side.top, size.x, size.y};
  report_.code.isPlain = classroom_.isPresenting || isCompact();
  report_.code.catchUp();
  if (classroom_.isPresenting) return drawMain({0, 0, size.x, size.y});
  if (isCompact()) return drawCompact(size);
  report_.code.placeColumn(side, main);
  widgetMemory().places["sidebar"] = side;
  if (isStepping() && !report_.code.hasColumn()) {
    drawThreadPanel(side);
  } else {
    const Panel panel("sidebar", side, theme().panel, {14, 8}, true);
    // A step that is still running must not wear the tick of an earlier run.
    const Subject* run = isBehind() ? nullptr : subject();
    const SidebarRequests requests = sidebar(workspace_, *workspace_.snapshot(), run, workspace_.selection);
    if (requests.editsSource) report_.code.editSource();
    if (requests.pastes) files_.paste("");
  }
  drawMain(main);
  rule({0, kBarHeight}, {size.x, kBarHeight});
  rule({main.left - 1, kBarHeight}, {main.left - 1, size.y});
  // Last, so that the badge describes the picture of this frame.
  const Panel panel("bar", {0, 0, size.x, kBarHeight}, theme().panel, {14, 10});
  topBar(workspace_, files_, exports_, linkMaker_, classroom_, preferences_, badge());
}

// What lies over the panels or has no place of its own: shortcuts, dialogs, and keeping things on the disk.
void Workbench::finishFrame() {
  fileShortcuts(workspace_, files_);
  followKeyboard(subject(), workspace_.view(), canvasBox_);
  if (shortcut(ImGuiKey_F1)) showKeySheet(page() != nullptr);
  classroom_.outlineControl();
  linkMaker_.catchUp();
  if (std::exchange(report_.code.asksForDesktop, false)) page()->visit(page()->desktopAddress, true);
  exports_.finishFrame(runner_.backends());
  workspace_.report(race_.catchUp(runner_));
  files_.followFile();
  autosave_.catchUp();
  drawDialog();
  if (const auto saved = preferences_.saveChanges(); !saved)
    workspace_.notify({tr("settings.not_saved", saved.error())});
}

// A text that only the compiler could refuse goes back into its field. Refused texts go when their form does.
void Workbench::catchUpWithCompiler() {
  WidgetMemory& fields = widgetMemory();
  const Result<Done> outcome = workspace_.compiling.catchUp();
  workspace_.report(outcome);
  if (!outcome && fields.lastEntered)
    fields.refused[fields.lastEntered->first] = {fields.lastEntered->second, outcome.error()};
  if (!isCompiling()) fields.lastEntered.reset();
  const std::tuple forms(workspace_.openings(), workspace_.tab(), workspace_.snapshot()->step);
  if (std::exchange(formsOf_, forms) != forms) fields.refused.clear();
}

void Workbench::draw() {
  widgetMemory().places.clear();
  const std::string fieldBefore = widgetMemory().typingIn;
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
  ImGui::Begin("Pitchlab", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar(3);

  // Take in what has happened since the last frame, before anything is laid out.
  catchUpWithCompiler();
  if (preferences_.catchUp()) {
    // Plans and results hold texts, which are in the language of before.
    workspace_.current().replan();
    runner_.runAgain(/*forgets=*/true);
  }
  classroom_.catchUp();
  linkOpener_.catchUp(subject_, canvasBox_);
  // Nothing may replace the scene under an edit that is on its way.
  if (!isCompiling()) files_.program.catchUp(subject());

  widgetMemory().lineWeight = classroom_.isPresenting ? 1.5 : 1;
  drawPanels(pointOf(ImGui::GetIO().DisplaySize));
  finishFrame();
  ImGui::End();

  // A drag, or the typing in one field, undoes as one edit.
  const bool movedToAnotherField = !fieldBefore.empty() && fieldBefore != widgetMemory().typingIn;
  if (!ImGui::IsAnyItemActive() || movedToAnotherField) workspace_.endGesture();
}

}  // namespace pitchlab
