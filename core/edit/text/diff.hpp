#pragma once

#include "core/edit/change.hpp"

namespace pitchlab {

// The lines of one of a recorded program's files. They point into the scene.
std::vector<std::string_view> linesOfFile(const Scene& scene, const Recording::File& file);

// Edits whose lines count from the start of one file.
struct FileEdits {
  // "source" for that of a scene.
  std::string name;
  // As they were. They point into the scene.
  std::vector<std::string_view> lines;
  std::vector<LineEdit> edits;
};
std::vector<FileEdits> editsByFile(const Scene& scene, const std::vector<LineEdit>& edits);

// A unified diff, which `patch` can apply. Where a program's file is still on the disk as it was recorded, the diff has
// its line ends and its byte order mark.
std::string unifiedDiff(const Scene& scene, const std::vector<LineEdit>& edits);
// For people: only the lines that go and come, as "  - 12 | text" and "  + 12 | text".
std::string shortDiff(const Scene& scene, const std::vector<LineEdit>& edits);

}  // namespace pitchlab
