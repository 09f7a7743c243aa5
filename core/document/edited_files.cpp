#include "core/document/edited_files.hpp"

#include <algorithm>
#include <filesystem>

#include "core/base/files.hpp"
#include "core/base/matching.hpp"
#include "core/base/text.hpp"
#include "core/edit/text/diff.hpp"

namespace pitchlab {
namespace {

std::string wholePathOf(const std::string& name) {
  std::error_code unknown;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(name, unknown), unknown).string();
}

// The text with the edits, each at the place that its lines have moved to.
std::optional<std::string> withEdits(const std::string& text, FileEdits file) {
  const std::vector<int> places = matchItems(file.lines, linesIn(text));
  for (LineEdit& edit : file.edits) {
    // New lines go before a line that must still be there.
    const auto first = static_cast<size_t>(edit.at) - 1;
    for (int i = 0; i < std::max(edit.removed, 1); ++i) {
      const size_t line = first + static_cast<size_t>(i);
      if (line >= places.size() || places[line] == kNoMatch || places[line] != places[first] + i) return std::nullopt;
    }
    edit.at = places[first] + 1;
  }
  return joined(editedLines({text}, file.edits), "\n");
}

}  // namespace

bool EditedFile::hasChangedOnDisk() const {
  const auto bytes = readFile(path);
  return bytes && *bytes != saved.bytes;
}

void EditedFile::reload() {
  if (auto bytes = readFile(path); bytes && *bytes != saved.bytes) saved = TextFile::of(std::move(*bytes));
  buffer.setText(saved.text);
}

Result<Done> EditedFile::save() {
  std::optional<TextFile> edited = saved.with(buffer.text());
  const std::string name = excerpt(std::filesystem::path(path).filename().string());
  if (!edited) return Failure{tr("editing.not_in_encoding", name, saved.encoding)};
  auto written = writeFileAtomically(path, edited->bytes, kAnyFile);
  if (written) saved = std::move(*edited);
  return written;
}

EditedFile* EditedFiles::open(const Recording& recording, const std::string& name) {
  const std::string path = wholePathOf(name);
  if (const auto found = files_.find(path); found != files_.end()) return &found->second;
  auto bytes = readFile(path);
  if (!bytes) return nullptr;
  EditedFile file{path, wholePathOf(recording.files.front().name), TextFile::of(std::move(*bytes))};
  return &files_.emplace(path, std::move(file)).first->second;
}

void EditedFiles::restore(const EditedFile& left) {
  EditedFile& file = files_.try_emplace(left.path, EditedFile{left.path, left.program, left.saved}).first->second;
  file.saved = left.saved;
  file.buffer.setText(left.buffer.text());
}

Result<Done> EditedFiles::apply(const Scene& recorded, const std::vector<LineEdit>& edits) {
  std::vector<std::pair<EditedFile*, std::string>> texts;
  for (const FileEdits& each : editsByFile(recorded, edits)) {
    EditedFile* file = open(*recorded.recording, each.name);
    const auto text = file != nullptr ? withEdits(file->buffer.text(), each) : std::nullopt;
    if (!text) return Failure{tr("editing.fix_is_stale")};
    texts.emplace_back(file, *text);
  }
  for (const auto& [file, text] : texts) file->buffer.setText(text);
  return Done{};
}

std::vector<EditedFile*> EditedFiles::unsaved(const Recording* recording) {
  std::vector<EditedFile*> edited;
  for (auto& [path, file] : files_) {
    const auto isIt = [&wanted = path](const Recording::File& each) { return wholePathOf(each.name) == wanted; };
    if (file.isEdited() && (recording == nullptr || std::ranges::any_of(recording->files, isIt)))
      edited.push_back(&file);
  }
  return edited;
}

void EditedFiles::followDisk() {
  for (auto& [path, file] : files_) {
    if (!file.isEdited()) file.reload();
  }
}

}  // namespace pitchlab
