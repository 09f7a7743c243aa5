#include "core/analysis/findings/outdated_notes.hpp"

#include "core/base/text.hpp"
#include "core/language/old_code/old_code.hpp"

namespace pitchlab {

std::map<int, Finding> outdatedNotesOf(const Scene& scene) {
  std::map<int, Finding> notes;
  if (!scene.recording || scene.isExcerpt || !scene.recording->errors.empty()) return notes;
  std::vector<std::string> files;
  for (const Recording::File& file : scene.recording->files) files.push_back(file.name);
  for (const OldCode::Note& note : oldCodeIn(joined(scene.source, "\n"), files).notes) {
    Finding& finding =
        notes.try_emplace(note.line, Finding{.kind = FindingKind::Outdated, .message = {}, .line = note.line})
            .first->second;
    if (finding.message.find(note.text) == std::string::npos) finding.message = sentences({finding.message, note.text});
  }
  return notes;
}

}  // namespace pitchlab
