#include "app/ui/shell/top_bar.hpp"

#include "app/figure/local_title.hpp"
#include "app/ui/dialogs/published_dialog.hpp"
#include "app/ui/shell/keyboard.hpp"
#include "app/ui/widgets/form.hpp"
#include "app/ui/widgets/painter.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

// Undo and redo are for a program's text while that is on show, unless its steps have been edited.
class UndoTarget {
 public:
  UndoTarget(Workspace& workspace, ProgramSession& program)
      : scene_(workspace.current()),
        text_(program.edits.shown != nullptr && !program.hasEditedSteps() ? &program.edits.shown->buffer : nullptr) {}

  bool canUndo() const { return undoesText() || scene_.document().canUndo(); }
  bool canRedo() const { return redoesText() || scene_.document().canRedo(); }
  void undo() const { undoesText() ? text_->undo() : scene_.apply(&Document::undo); }
  void redo() const { redoesText() ? text_->redo() : scene_.apply(&Document::redo); }

 private:
  bool undoesText() const { return text_ != nullptr && text_->canUndo(); }
  bool redoesText() const { return text_ != nullptr && text_->canRedo(); }

  OpenDocument& scene_;
  TextBuffer* text_;
};

void newItems(FileCommands& files) {
  const BrowserPage* page = files.page();
  if (page == nullptr && listItem("gallery.open", false)) files.startProgram();
  if (listItem("editing.new_scene", false)) files.startAgain();
  if (page != nullptr && !page->published.empty() && listItem("site.open", false)) showPublished(*page);
}

void exportItems(ExportMenu& exports, LinkMaker& links, Classroom& classroom) {
  links.drawItems();
  exports.drawItems();
  const LessonPlayer* player = classroom.player();
  if (player != nullptr && listItem("slides.export_lesson", false))
    classroom.authoring.exportSlides(player->lesson(), player->id(), language());
}

// A narrow window has the file commands in one menu, since the badge needs the room.
void fileMenu(FileCommands& files, ExportMenu& exports, LinkMaker& links, Classroom& classroom) {
  if (!beginMenu("bar.file")) return;
  newItems(files);
  if (listItem("bar.open", false)) files.chooseAndOpen();
  if (listItem("bar.save", false)) files.save();
  if (listItem("bar.save_as", false)) files.saveAs();
  ImGui::Separator();
  exportItems(exports, links, classroom);
  ImGui::Separator();
  files.drawRecentFiles();
  ImGui::EndPopup();
}

void fileButtons(FileCommands& files, ExportMenu& exports, LinkMaker& links, Classroom& classroom) {
  if (ImGui::GetWindowWidth() < 1270) return fileMenu(files, exports, links, classroom);
  if (beginMenu("bar.new")) {
    newItems(files);
    ImGui::EndPopup();
  }
  if (buttonAfter(4, "bar.open")) files.chooseAndOpen();
  if (beginMenuAfter(buttonAfter(4, "bar.recent", false, 22), "bar.recent")) {
    files.drawRecentFiles();
    ImGui::EndPopup();
  }
  if (buttonAfter(4, "bar.save")) files.save();
  if (buttonAfter(4, "bar.save_as")) files.saveAs();
  if (!beginMenuAfter(buttonAfter(4, "bar.export"), "bar.export")) return;
  exportItems(exports, links, classroom);
  ImGui::EndPopup();
}

// A browser's links lead to its own site.
void siteRow(Workspace& workspace, Settings& settings) {
  rowLabel(tr("link.site"));
  formField(workspace, "link.site", settings.site, 170, Accept::WhenDone, [&](const std::string& text) -> Result<Done> {
    const std::string typed(trimmed(text));
    if (typed.empty()) {
      settings.site = kLocalSite;
      return Done{};
    }
    const auto address = addressOf(typed.find("://") == std::string::npos ? "https://" + typed : typed, "");
    if (!address) return Failure{address.error()};
    settings.site = address->substr(0, address->size() - 1);
    return Done{};
  });
}

void settingsMenu(Workspace& workspace, Classroom& classroom, Preferences& preferences, bool isInBrowser) {
  if (!beginMenuAfter(buttonAfter(10, "settings.open", false, 28), "settings.open")) return;
  preferences.drawItems();
  if (!isInBrowser) siteRow(workspace, preferences.settings);
  ImGui::Separator();
  if (listItem("present.start", false)) classroom.isPresenting = true;
  if (listItem("settings.keys", false)) showKeySheet(isInBrowser);
  ImGui::EndPopup();
}

void titleAndBadge(const std::string& title, const Badge& badge) {
  const Box room = Box::at(nextCorner(), {freeWidth(), ImGui::GetFrameHeight()});
  Picture picture = newPicture();
  const TextStyle style{Font::Sans, 15, badge.ink};
  Box pill = room;
  pill.left = std::max(room.right - picture.widthOf(badge.text, style) - 42, room.left);
  picture.fill(pill, badge.fill, pill.height() / 2);
  picture.fill(Box::around({pill.left + 17, pill.centre().y}, 4), badge.ink, 4);
  picture.fittedText({pill.left + 28, pill.centre().y}, badge.text, style, pill.width() - 40);
  const double rest = pill.left - room.left;
  if (rest > 60) picture.fittedText({room.left, room.centre().y}, title, {Font::Sans, 15, theme().muted}, rest - 12);
  paint(picture);
  ImGui::SetCursorScreenPos(vectorOf(pill.corner()));
  ImGui::Dummy(vectorOf({pill.width(), pill.height()}));
  finishControl({"badge", badge.text, badge.explanation});
}

}  // namespace

std::string documentTitle(const Workspace& workspace) {
  const Document& document = workspace.document();
  std::string title = localTitleOf(document.scene());
  if (title.empty()) title = std::filesystem::path(document.path()).filename().string();
  if (!workspace.in(workspace.tab()).needsSaving()) return excerpt(title);
  return tr("bar.unsaved", title.empty() ? tr("bar.untitled") : excerpt(title));
}

void fileShortcuts(Workspace& workspace, FileCommands& files) {
  if (shortcut(ImGuiMod_Ctrl | ImGuiKey_N)) files.startAgain();
  if (shortcut(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_N) && files.page() == nullptr) files.startProgram();
  if (shortcut(ImGuiMod_Ctrl | ImGuiKey_O)) files.chooseAndOpen();
  if (shortcut(ImGuiMod_Ctrl | ImGuiKey_S)) files.save();
  if (shortcut(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_S)) files.saveAs();
  if (shortcut(ImGuiMod_Ctrl | ImGuiKey_Q) && files.page() == nullptr) files.quit();
  // A field that is being typed in has an undo and a paste of its own.
  if (ImGui::GetIO().WantTextInput) return;
  const UndoTarget history(workspace, files.program);
  if (shortcut(ImGuiMod_Ctrl | ImGuiKey_Z)) history.undo();
  if (shortcut(ImGuiMod_Ctrl | ImGuiKey_Y) || shortcut(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_Z)) history.redo();
  if (!shortcut(ImGuiMod_Ctrl | ImGuiKey_V)) return;
  const char* clipboard = ImGui::GetClipboardText();
  files.paste(clipboard != nullptr ? clipboard : "");
}

void topBar(Workspace& workspace, FileCommands& files, ExportMenu& exports, LinkMaker& links, Classroom& classroom,
            Preferences& preferences, const Badge& badge) {
  labelText("Pitchlab", {Font::SansBold, 21, theme().ink}, 98);
  for (const Tab tab : kTabs) {
    const ImGuiKeyChord digit = ImGuiKey_1 + static_cast<int>(tab);
    if (buttonAfter(tab == kTabs.front() ? kGap : 4, keyOf(tab), workspace.tab() == tab, 84) ||
        shortcut(ImGuiMod_Ctrl | digit))
      workspace.switchTo(tab);
  }
  if (buttonAfter(4, "course.open")) classroom.openCourse();
  ImGui::SameLine(0, 14);
  fileButtons(files, exports, links, classroom);
  ImGui::SameLine(0, 10);
  const UndoTarget history(workspace, files.program);
  if (buttonIf(history.canUndo(), "bar.undo", false, 28)) history.undo();
  ImGui::SameLine(0, 4);
  if (buttonIf(history.canRedo(), "bar.redo", false, 28)) history.redo();
  settingsMenu(workspace, classroom, preferences, files.page() != nullptr);
  ImGui::SameLine(0, 12);
  titleAndBadge(documentTitle(workspace), badge);
}

bool compactBar(const Workspace& workspace, const Badge& badge) {
  const bool opens = button("link.open_full");
  ImGui::SameLine(0, 12);
  titleAndBadge(excerpt(localTitleOf(workspace.document().scene())), badge);
  return opens;
}

}  // namespace pitchlab
