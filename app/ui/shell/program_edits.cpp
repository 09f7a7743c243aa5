#include "app/ui/shell/program_edits.hpp"

#include <filesystem>

#include "app/ui/widgets/dialog.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

std::string fileNameOf(const EditedFile* file) {
  return excerpt(std::filesystem::path(file->path).filename().string());
}

}  // namespace

void ProgramEdits::write(EditedFile& file, const std::function<void()>& then) {
  if (!file.saved.with(file.buffer.text())) {
    const auto convert = [this, &file, then] {
      file.saved = file.saved.inUnicode();
      write(file, then);
    };
    return showQuestion(tr("editing.encoding_title"),
                        tr("editing.not_in_encoding", fileNameOf(&file), file.saved.encoding),
                        {{"editing.use_utf8", convert}, {"dialog.cancel"}}, 130);
  }
  const auto saved = file.save();
  notices_.report(saved);
  if (saved) then();
}

void ProgramEdits::save(std::vector<EditedFile*> unsaved, const std::function<void()>& then) {
  if (unsaved.empty()) return then();
  EditedFile* file = unsaved.back();
  unsaved.pop_back();
  const auto goOn = [this, unsaved, then] { save(unsaved, then); };
  if (!file->hasChangedOnDisk()) return write(*file, goOn);
  const auto reload = [file, goOn] {
    file->reload();
    goOn();
  };
  showQuestion(tr("conflict.title"), tr("conflict.question", fileNameOf(file)),
               {{"editing.reload", reload},
                {"editing.overwrite", [this, file, goOn] { write(*file, goOn); }},
                {"dialog.cancel"}});
}

void ProgramEdits::afterSecuring(const std::function<void()>& action) {
  const std::vector<EditedFile*> unsaved = files.unsaved();
  if (unsaved.empty()) return action();
  showQuestion(tr("unsaved.title"), tr("editing.unsaved", listed(labelsOf(unsaved, fileNameOf))),
               {{"editing.save", [this, unsaved, action] { save(unsaved, action); }},
                {"unsaved.discard", action},
                {"dialog.cancel"}});
}

}  // namespace pitchlab
