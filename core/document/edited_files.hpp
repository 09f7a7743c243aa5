#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/base/result.hpp"
#include "core/base/text_file.hpp"
#include "core/edit/change.hpp"
#include "core/edit/text/text_buffer.hpp"

namespace pitchlab {

// One of a program's files, open for editing.
struct EditedFile {
  // Both are absolute. `program` is the file to open, which for a header is another.
  std::string path;
  std::string program;
  // As it was last read or written.
  TextFile saved;
  TextBuffer buffer{saved.text};

  bool isEdited() const { return buffer.text() != saved.text; }
  // Whether something else has written to the file since. One that is gone has nothing to lose.
  bool hasChangedOnDisk() const;
  // Takes what the file holds now. Undo brings back what was there.
  void reload();
  // Replaces whatever the file holds, so ask hasChangedOnDisk() first.
  Result<Done> save();
};

// The files that have been opened for editing in this window. They stay, with their history, when another scene opens.
class EditedFiles {
 public:
  // Reads the file unless it is open. Null if it cannot be read. The pointer lasts as long as this object.
  EditedFile* open(const Recording& recording, const std::string& name);
  // Takes unsaved work that an earlier window has left.
  void restore(const EditedFile& left);
  // Makes a recorded program's edits in its files, unless one of their lines has been changed since.
  Result<Done> apply(const Scene& recorded, const std::vector<LineEdit>& edits);
  // Of one program, or of all.
  std::vector<EditedFile*> unsaved(const Recording* recording = nullptr);
  // Takes in what other editors have saved, where that loses nothing.
  void followDisk();

 private:
  std::map<std::string, EditedFile> files_;
};

}  // namespace pitchlab
