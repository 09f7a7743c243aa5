#include "core/backends/recorder/build/old_code_copies.hpp"

#include "core/language/old_code/old_code.hpp"

namespace pitchlab {

void adaptOldCode(std::vector<ProgramFiles::File>& files) {
  // The files are searched as one text, since a header declares what a source uses.
  std::string whole;
  for (const ProgramFiles::File& file : files) whole += file.copy;
  // In a copy, an #include of the program's own header has that copy's path, so no name can be mistaken.
  const OldCode old = oldCodeIn(whole, {});

  std::string includes;
  for (const std::string& header : old.headers) includes += "#include <pitchlab/" + header + ">\n";
  auto edit = old.edits.begin();
  size_t done = 0;
  for (ProgramFiles::File& file : files) {
    const size_t end = done + file.copy.size();
    file.copy = file.isCompiled && !includes.empty() ? includes + "#line 1\n" : "";
    for (; edit != old.edits.end() && edit->offset < end; ++edit) {
      if (edit->offset < done || edit->offset + edit->length > end) continue;
      file.copy.append(whole, done, edit->offset - done).append(edit->text);
      done = edit->offset + edit->length;
    }
    file.copy.append(whole, done, end - done);
    done = end;
  }
}

}  // namespace pitchlab
