#include "app/ui/shell/file_commands.hpp"

#include "app/sharing/carried_kernels.hpp"
#include "app/ui/dialogs/gallery_dialog.hpp"
#include "app/ui/widgets/dialog.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/formats/code_out/program.hpp"
#include "core/formats/image/png.hpp"
#include "core/formats/scene_loading.hpp"
#include "core/formats/scene_saving.hpp"

namespace pitchlab {
namespace {

// Work for the CompileQueue.
auto loading(std::string path) {
  return [path = std::move(path)](const Backends& backends, const std::stop_token& stop) {
    return Document::load(path, *backends.compiler, stop);
  };
}

}  // namespace

void FileCommands::startAgain() {
  afterSecuring(workspace_.tab(), [this] { workspace_.startAgain(); });
}

void FileCommands::startProgram() {
  showGallery([this](const std::string& name, std::string_view text) {
    dialog.open({tr("gallery.save_title"), name, {".cu"}}, [this, text](const std::string& path) -> Result<Done> {
      if (extensionOf(path) != ".cu") return Failure{tr("gallery.needs_cu")};
      // The dialog has asked about replacing a file. What runs is Pitchlab's own text, and no stranger's.
      const auto written = writeFileAtomically(path, text, kAnyFile);
      return written ? open(path, {}, true) : written;
    });
  });
}

void FileCommands::chooseAndOpen() {
  dialog.openExisting(workspace_.document().path(), [this](const std::string& path) { return open(path); });
}

bool FileCommands::holdsScene(const std::string& path) {
  if (!isTablePath(path)) return !isProgramPath(path);
  const auto contents = readFile(path);
  const auto texts = contents && isPng(*contents) ? readPngTexts(*contents) : Failure{};
  return !contents || (texts && texts->contains(kScenePngKeyword));
}

Result<Done> FileCommands::open(const std::string& path, const std::optional<ProgramOptions>& options,
                                bool runsUnasked) {
  const auto useScene = [this, path](const Result<Document>& loaded) {
    if (loaded) openLoaded(*loaded, path);
    return loaded ? Result(Done{}) : Failure{loaded.error()};
  };
  if (holdsScene(path)) return workspace_.compiling.run(loading(path), useScene);
  const auto contents = readFile(path);
  if (contents && isProgramPath(path)) {
    if (page_ != nullptr) return Failure{tr("web.no_programs")};
    std::error_code unknown;
    ProgramOptions own;
    own.folder = std::filesystem::absolute(path, unknown).parent_path().string();
    program.open(path, options.value_or(own), runsUnasked);
  } else {
    const std::string name = std::filesystem::path(path).filename().string();
    const auto imported = contents ? importTable(*contents, name) : Failure{contents.error()};
    if (!imported) return Failure{tr("notice.not_opened", withoutControlCharacters(path), imported.error())};
  }
  noteRecent(path);
  return Done{};
}

// A browser keeps only scenes.
void FileCommands::noteRecent(const std::string& path) {
  if (page_ == nullptr || extensionOf(path) == ".json") settings_.noteRecent(path);
}

void FileCommands::drawRecentFiles() {
  if (settings_.recentFiles.empty()) plainText(tr("bar.no_recent"), theme().muted);
  for (const std::string& path : std::vector(settings_.recentFiles)) {
    const std::string name = excerpt(std::filesystem::path(path).filename().string());
    if (listItem({"recent/" + path, name, withoutControlCharacters(path)}, false)) workspace_.report(open(path));
  }
}

Result<Done> FileCommands::saveTo(const std::function<void()>& then, const std::string& path) {
  OpenDocument& open = workspace_.current();
  if (beforeSaving) workspace_.report(open.edit(beforeSaving(open.document().scene()), {}, OpenDocument::Author::App));
  // The file carries its kernels, for browsers. So that a bad path is refused at once, that is looked at first.
  auto allowed = catchInputError([&] {
    checkOutput(path, path == open.document().path() ? kAnyFile : kSceneFile, {});
    return Done{};
  });
  if (!allowed) return allowed;
  const auto compile = [scene = open.document().scene()](const Backends& backends, const std::stop_token& stop) {
    return withCarriedKernels(scene, Carry::OwnSource, backends, stop).kernels;
  };
  return workspace_.compiling.run(compile, [this, &open, path, then](const CarriedKernels& kernels) {
    auto saved = open.saveAs(path, kernels);
    if (!saved) return saved;
    workspace_.notify({tr("notice.saved", withoutControlCharacters(path)), false});
    noteRecent(path);
    if (then) then();
    return saved;
  });
}

void FileCommands::openLoaded(const Document& document, const std::string& path) {
  noteRecent(path);
  afterSecuring(Workspace::tabFor(document.scene()), [this, document] {
    // Saving first may have replaced this very file, and the open document is then what it holds.
    const Document& open = workspace_.document();
    const bool wasReplaced = document.path() == open.path() && document.hasFileChanged() && !open.hasUnsavedChanges();
    workspace_.open(wasReplaced ? Document(open.scene(), open.path(), open.fileDigest()) : document);
  });
}

// Reads this tab's file again, and tells the user how that went. Undo brings back what was open.
void FileCommands::reload(const std::function<void()>& then) {
  const std::string path = workspace_.document().path();
  const auto use = [this, path, then](const Result<Document>& fresh) -> Result<Done> {
    if (!fresh) return Failure{fresh.error()};
    workspace_.current().reload(*fresh);
    workspace_.notify({tr("notice.reloaded", withoutControlCharacters(path)), false});
    if (then) then();
    return Done{};
  };
  workspace_.report(workspace_.compiling.run(loading(path), use));
}

void FileCommands::save(const std::function<void()>& then) {
  if (!then && program.wantsSaving()) return program.saveAndRun();
  const Document& document = workspace_.document();
  if (document.path().empty()) return saveAs(then);
  const auto overwrite = [this, then, path = document.path()] { workspace_.report(saveTo(then, path)); };
  if (!document.hasFileChanged()) return overwrite();
  if (!document.hasUnsavedChanges()) return reload(then);
  const std::string name = std::filesystem::path(document.path()).filename().string();
  showQuestion(tr("conflict.title"), tr("conflict.question", excerpt(name)),
               {{"conflict.save_as", [this, then] { saveAs(then); }},
                {"conflict.overwrite", overwrite},
                {"conflict.reload", [this] { reload(); }},
                {"dialog.cancel"}});
}

void FileCommands::followFile() {
  const Document& document = workspace_.document();
  if (document.path().empty() || ImGui::IsAnyItemActive() || workspace_.compiling.isBusy()) return;
  std::error_code missing;
  const auto time = std::filesystem::last_write_time(document.path(), missing);
  if (std::exchange(fileTime_, time) != time && !document.hasUnsavedChanges() && document.hasFileChanged()) reload();
}

void FileCommands::saveAs(const std::function<void()>& then) {
  dialog.open({tr("dialog.save_title"), workspace_.document().path(), {".json"}},
              std::bind_front(&FileCommands::saveTo, this, then));
}

void FileCommands::exportAs(bool withCMakeLists) {
  std::filesystem::path suggestion = workspace_.document().path();
  if (!suggestion.empty()) suggestion.replace_extension(".cu");
  dialog.open({tr("dialog.export_title"), suggestion, {".cu"}}, [this, withCMakeLists](const std::string& path) {
    auto exported = exportProgram(workspace_.document().scene(), path, withCMakeLists);
    if (exported) workspace_.notify({tr("notice.saved", withoutControlCharacters(path)), false});
    return exported;
  });
}

void FileCommands::quit() {
  // An edit that is still compiling is work to ask about, too.
  workspace_.compiling.afterwards([this] {
    // Built from the last question to the first, which is about the lesson editor.
    std::function<void()> rest = [this] { program.edits.afterSecuring([this] { hasQuit_ = true; }); };
    for (const Tab tab : kTabs) {
      if (tab != workspace_.tab()) rest = [this, tab, rest] { afterSecuring(tab, rest); };
    }
    afterSecuringLesson([this, rest] { afterSecuring(workspace_.tab(), rest); });
  });
}

void FileCommands::afterSecuring(Tab tab, const std::function<void()>& action) {
  if (!workspace_.in(tab).needsSaving()) return action();
  workspace_.switchTo(tab);
  showQuestion(tr("unsaved.title"), tr("unsaved.question", tr(keyOf(tab))),
               {{"unsaved.save", [this, action] { save(action); }}, {"unsaved.discard", action}, {"dialog.cancel"}});
}

}  // namespace pitchlab
