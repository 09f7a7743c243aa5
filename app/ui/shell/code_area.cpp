#include "app/ui/shell/code_area.hpp"

#include "app/ui/widgets/page_tab.hpp"
#include "app/ui/widgets/splitter.hpp"
#include "core/base/text.hpp"
#include "core/formats/code_out/program.hpp"

namespace pitchlab {
namespace {

constexpr double kLeastColumn = 304;
constexpr double kLeastMain = 600;

// The top of the sidebar: its list of steps, and under a short list the buttons, which would else be cut in two.
double heightOfSteps(const Scene& scene, double windowHeight) {
  const size_t mostRows = windowHeight >= 860 ? 10 : 7;
  const size_t rows = std::min(scene.steps.size(), mostRows);
  return 33 + 25 * static_cast<double>(rows) + (rows < mostRows ? 34 : 0);
}

void copyToClipboard(Workspace& workspace, const Result<std::string>& text) {
  if (text) ImGui::SetClipboardText(text->c_str());
  workspace.notice = text ? Notice{tr("notice.copied"), false} : Notice{text.error()};
}

}  // namespace

void CodeArea::catchUp() {
  const Scene& scene = workspace_.document().scene();
  if (auto compiled = workspace_.compiling.isBusy() ? std::nullopt : source_.takeCompiledDraft(scene))
    workspace_.current().adoptDraft(std::move(*compiled));
  const auto open = workspace_.snapshot();
  source_.follow(open);

  // The source comes to the front for a launch or a program, and then stays where the user puts it.
  const bool isLaunch = open->isAt(Family::Launch);
  const auto isProgram = static_cast<bool>(open->scene.recording);
  if (std::exchange(isLaunch_, isLaunch) != isLaunch && !isProgram) showsSource_ = isLaunch;
  if (std::exchange(isProgram_, isProgram) != isProgram) showsSource_ = isProgram || isLaunch;
  if (const auto wish = std::exchange(workspace_.selection.wantsCodeColumn, std::nullopt)) wantsColumn() = *wish;
  hasColumn_ = !isPlain && wantsColumn();
}

bool CodeArea::isAheadOfPicture() const {
  return session_.notBuilt() != nullptr || (workspace_.document().scene().sourceDraft && !source_.errors().empty());
}

void CodeArea::placeColumn(Box& sidebar, Box& main) {
  if (!hasColumn()) return;
  const double wanted = chosenWidth_.value_or(std::min(main.right * 0.34, 680.0));
  const double width = std::round(std::max(std::min(wanted, main.right - kLeastMain), kLeastColumn));
  column_ = {0, main.top, width, main.bottom};
  main.left = column_.right + 1;
  if (const auto to = splitter("editing.width", {width - 2, main.top, width + 3, main.bottom})) chosenWidth_ = to->x;

  const double height = std::clamp(chosenSidebar_.value_or(heightOfSteps(workspace_.document().scene(), main.bottom)),
                                   0.0, std::max(main.height() - 140, 0.0));
  sidebar = {0, main.top, column_.right, std::round(main.top + height)};
  column_.top = sidebar.bottom + 1;
  rule({0, sidebar.bottom}, {column_.right, sidebar.bottom});
  if (const auto to = splitter("editing.height", {0, sidebar.bottom - 2, column_.right - 2, sidebar.bottom + 4}))
    chosenSidebar_ = to->y - main.top;
}

void CodeArea::editSource() {
  showsSource_ = wantsColumn() = true;
  editor().focus();
}

void CodeArea::reveal(int line) {
  showsSource_ = true;
  if (isProgram_) return program_.reveal(workspace_.document().scene(), line);
  source_.editor().reveal(line);
}

void CodeArea::writeFix(const Scene& scene, const std::vector<LineEdit>& edits) {
  if (const auto applied = session_.edits.files.apply(scene, edits); !applied) return workspace_.report(applied);
  reveal(edits.front().at);
  // So that Ctrl+Z takes the fix back.
  editor().focus();
  session_.saveAndRun();
}

void CodeArea::drawLinks(const Subject* subject) {
  const FontScope font(Font::Sans, kSmallTextSize);
  const float room = ImGui::GetWindowWidth();
  const bool canCopy = subject != nullptr;
  const bool showsCopies = room > 500 && canCopy && !showsSource_ && !isProgram_;
  const bool showsExport = !showsSource_ || room > 400;
  std::vector<Control> links{hasColumn() ? "editing.shrink" : "editing.enlarge"};
  if (showsExport) links.insert(links.begin(), "code.export");
  if (showsCopies) links.insert(links.begin(), {"code.copy_call", "code.copy_program"});
  if (showsSource_) links.insert(links.begin(), "editing.find");
  const auto copyCall = [&] {
    copyToClipboard(workspace_, plainText(subject->diagnosis->listing.steps[subject->request.step]));
  };
  const auto copyProgram = [&] { copyToClipboard(workspace_, programText(subject->request.scene)); };
  const auto link = [](const Control& control) {
    const bool isPressed = linkButton(control);
    ImGui::SameLine(0, kLinkGap);
    return isPressed;
  };
  // The editor reaches further out than the heading, by what this last link would take.
  links.emplace_back("", "", "");
  alignLinksRight(links);
  if (showsSource_ && link("editing.find")) editor().find();
  if (showsCopies && link("code.copy_call")) copyCall();
  if (showsCopies && link("code.copy_program")) copyProgram();
  if (showsExport && beginMenuAfter(link("code.export"), "code.export")) {
    exports_.drawItems();
    // A narrow panel has the two copies in its menu.
    if (!showsCopies && canCopy && listItem("code.copy_call", false)) copyCall();
    if (!showsCopies && canCopy && listItem("code.copy_program", false)) copyProgram();
    ImGui::EndPopup();
  }
  if (linkButton(hasColumn() ? "editing.shrink" : "editing.enlarge")) wantsColumn() = !wantsColumn();
}

void CodeArea::drawReadOnlyLine() {
  const FontScope font(Font::Sans, kSmallTextSize);
  ImGui::SetCursorPosX(14);
  const Control line("source.read_only");
  if (desktopAddress.empty()) {
    lowLabel(line.label, {Font::Sans, kSmallTextSize, theme().muted});
    return finishControl(line);
  }
  asksForDesktop = linkButton({line.id, tr("source.get_desktop"), withoutControlCharacters(desktopAddress)});
}

std::optional<LineClick> CodeArea::drawProgram(const Subject* subject, int litLine) {
  const ProgramPanel::Program program{session_.isEditable() ? &session_.edits.files : nullptr, session_.notBuilt(),
                                      !session_.isIdle()};
  const ProgramPanel::Requests requests =
      program_.draw(workspace_.snapshot(), program, subject, workspace_.view(), litLine);
  if (requests.step) workspace_.showStep(*requests.step);
  if (requests.runs) session_.saveAndRun();
  if (requests.stops) session_.stop();
  session_.edits.shown = program_.editedFile();
  session_.edits.isTyping = editor().hasFocus();
  return requests.click;
}

std::optional<LineClick> CodeArea::draw(const std::shared_ptr<const Subject>& subject, const Box& box, int litLine) {
  const Panel panel("code", box, theme().canvas, {4, 4});
  const auto open = workspace_.snapshot();
  ImGui::SetCursorPos({14, 6});
  if (!isPlain || !open->scene.source.empty()) {
    if (pageTab("code.heading", !showsSource_)) showsSource_ = false;
    ImGui::SameLine(0, kLinkGap);
    if (pageTab(isProgram_ ? "running.heading" : "source.heading", showsSource_)) showsSource_ = true;
  }
  if (!isPlain) drawLinks(subject.get());
  workspace_.view().litArgument.reset();
  session_.edits.shown = nullptr;
  session_.edits.isTyping = false;
  if (showsSource_ && !isPlain && !workspace_.canCompile()) drawReadOnlyLine();
  if (showsSource_ && open->scene.recording) return drawProgram(subject.get(), litLine);
  if (showsSource_) {
    source_.follow(open);
    SourcePanel::Requests requests = source_.draw(open->scene, subject.get(), workspace_.view(), litLine);
    if (requests.draft) workspace_.current().setDraft(std::move(*requests.draft));
    return requests.click;
  }
  if (!subject) return std::nullopt;
  ImGui::SetCursorPosX(14);
  const std::optional<size_t> step = code_.draw(subject, workspace_.view());
  if (step && workspace_.isShownBy(*subject)) workspace_.showStep(*step);
  return std::nullopt;
}

}  // namespace pitchlab
