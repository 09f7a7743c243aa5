#pragma once

#include "app/ui/dialogs/file_dialog.hpp"
#include "app/ui/dialogs/paste_dialog.hpp"
#include "app/ui/shell/program_session.hpp"
#include "app/ui/shell/settings.hpp"
#include "app/ui/shell/workspace.hpp"
#include "core/formats/table/table.hpp"

namespace pitchlab {

// Open, save and quit, with the dialogs that keep them from losing work.
class FileCommands {
 public:
  FileCommands(Workspace& workspace, const Platform& platform, Settings& settings)
      : dialog(platform), program(workspace, *this), page_(platform.page), workspace_(workspace), settings_(settings) {}

  FileDialog dialog;
  ProgramSession program;
  // The lesson editor's own question before quitting.
  std::function<void(const std::function<void()>& action)> afterSecuringLesson;
  // Adds to a scene what else its file is to hold, such as the lesson that is open.
  std::function<Scene(Scene)> beforeSaving;

  // Takes a link that was pasted.
  std::function<Result<Done>(const std::string& address)> openLink;

  // Null on the desktop.
  const BrowserPage* page() const { return page_; }

  // Puts the starting scene back in this tab.
  void startAgain();
  // Offers the gallery, asks where the chosen program is to go, and runs it.
  void startProgram();
  void chooseAndOpen();
  // A scene, a program or a matrix. A file that cannot be opened leaves the open scenes alone. A scene whose source has
  // to be compiled opens in a later frame, and what is wrong with it then comes as a notice.
  // Without options, a program runs in its own folder.
  Result<Done> open(const std::string& path, const std::optional<ProgramOptions>& options = {},
                    bool runsUnasked = false);
  // For a scene that was read from `path`.
  void openLoaded(const Document& document, const std::string& path);
  // Takes a link or a matrix from the clipboard's text. Any other text may be code, and goes to the paste dialog.
  void paste(const std::string& text);
  // If something else has changed the file, reads it again or, with unsaved changes, asks.
  void save(const std::function<void()>& then = {});
  void saveAs(const std::function<void()>& then = {});
  void exportAs(bool withCMakeLists);
  void quit();
  // Asks first what is to become of the tab's unsaved changes.
  void afterSecuring(Tab tab, const std::function<void()>& action);

  // Whether the file is for Document::load, as opposed to a program or a matrix.
  static bool holdsScene(const std::string& path);
  bool hasQuit() const { return hasQuit_; }
  // The items of a menu.
  void drawRecentFiles();
  // Every frame: shows what an editor has saved, as long as that loses nothing.
  void followFile();

 private:
  void noteRecent(const std::string& path);
  void reload(const std::function<void()>& then = {});
  Result<Done> importTable(const std::string& contents, const std::string& title);
  void adoptTable(const std::string& title, const Table& table);
  Result<Done> saveTo(const std::function<void()>& then, const std::string& path);

  const BrowserPage* page_;
  Workspace& workspace_;
  Settings& settings_;
  PasteDialog paste_{workspace_.compiling};
  // When the open file was last written, as last seen.
  std::filesystem::file_time_type fileTime_;
  bool hasQuit_ = false;
};

}  // namespace pitchlab
