#include "app/sharing/link.hpp"
#include "app/ui/dialogs/import_dialog.hpp"
#include "app/ui/shell/file_commands.hpp"
#include "app/ui/widgets/dialog.hpp"
#include "core/base/text.hpp"
#include "core/formats/table/scene_data.hpp"

namespace pitchlab {

// The part of FileCommands that brings users' own matrices and pasted code into the window.

Result<Done> FileCommands::importTable(const std::string& contents, const std::string& title) {
  const auto table = readTable(contents);
  if (table) {
    adoptTable(title, *table);
  } else if (!askHowToRead(contents, std::bind_front(&FileCommands::adoptTable, this, title))) {
    return Failure{table.error()};
  }
  return Done{};
}

void FileCommands::paste(const std::string& text) {
  if (isLink(text)) return workspace_.report(openLink(text));
  const bool looksLikeCode = text.find("cuda") != std::string::npos || text.find(");") != std::string::npos;
  if (!looksLikeCode && trimmed(text).find_first_of("\t\n,; ") != std::string_view::npos) {
    const auto imported = importTable(text, "");
    if (imported) return;
    // A spreadsheet parts its cells with tabs.
    const bool isFromSheet = text.find('\t') != std::string::npos && text.find_first_of(";{") == std::string::npos;
    if (isFromSheet) return workspace_.notify({tr("importing.not_pasted", imported.error())});
  }
  paste_.start(text);
  const auto accept = [this](const Scene& scene, bool addsToScene) {
    if (addsToScene) return workspace_.edit(scene, scene.steps.size() - 1);
    afterSecuring(workspace_.tab(), [this, scene] { workspace_.startWith(scene); });
  };
  const auto draw = [this, accept] { return paste_.draw(workspace_.document().scene(), accept); };
  showDialog({.title = tr("pasting.title"), .draw = draw, .width = 1100, .margin = 60});
}

// As an edit where the scene has a source matrix to replace, so that the copy or the texture stays.
void FileCommands::adoptTable(const std::string& title, const Table& table) {
  const auto open = workspace_.snapshot();
  const auto tell = [this, summary = summaryOf(table)] {
    if (!workspace_.notice) workspace_.notify({summary, false});
  };
  if (const auto edited = benchWith(table, open->scene, open->plan)) {
    workspace_.endGesture();
    workspace_.edit(*edited);
    workspace_.view().cameras = {};
    return workspace_.compiling.afterwards(tell);
  }
  afterSecuring(workspace_.tab(), [this, tell, scene = sceneWith(table, title)] {
    workspace_.startWith(scene);
    tell();
  });
}

}  // namespace pitchlab
