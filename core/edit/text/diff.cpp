#include "core/edit/text/diff.hpp"

#include <algorithm>
#include <filesystem>

#include "core/base/files.hpp"
#include "core/base/matching.hpp"
#include "core/base/text.hpp"
#include "core/base/text_file.hpp"
#include "core/engine/module/compiler.hpp"

namespace pitchlab {
namespace {

constexpr int kContextLines = 3;
constexpr std::string_view kUtf8Mark = "\uFEFF";

std::optional<TextFile> fileAsRecorded(const FileEdits& file) {
  std::error_code missing;
  auto bytes = std::filesystem::is_regular_file(file.name, missing) ? readFile(file.name) : Failure{};
  if (!bytes || bytes->find('\0') != std::string::npos) return std::nullopt;
  TextFile disk = TextFile::of(std::move(*bytes));
  std::vector<std::string_view> lines = linesIn(disk.text);
  if (lines.back().empty()) lines.pop_back();
  return lines == file.lines ? std::optional(std::move(disk)) : std::nullopt;
}

// Writes the hunks of one file. Lines count from 1.
class HunkWriter {
 public:
  HunkWriter(const FileEdits& file, const std::optional<TextFile>& disk) : file_(file), ends_(file.lines.size(), "\n") {
    if (!disk) return;
    const std::vector<TextFile::Line> lines = linesOfBytes(disk->bytes);
    for (size_t i = 0; i < ends_.size(); ++i) ends_[i] = lines.at(i).end;
    hasMark_ = disk->bytes.starts_with(kUtf8Mark);
    // In another encoding than the diff's, only ASCII can serve as context.
    while (!disk->isUtf8() && context_ > 0 && !isContextAscii()) --context_;
  }

  std::string write() {
    for (std::span rest(file_.edits); !rest.empty();) {
      size_t count = 1;
      while (count < rest.size() && rest[count].at - endOf(rest[count - 1]) <= 2 * context_) ++count;
      addHunk(rest.first(count));
      rest = rest.subspan(count);
    }
    return std::move(text_);
  }

 private:
  static int endOf(const LineEdit& edit) { return edit.at + edit.removed; }
  int lineCount() const { return static_cast<int>(file_.lines.size()); }
  std::string_view oldLine(int line) const { return file_.lines[static_cast<size_t>(line) - 1]; }
  std::string_view lineEnd(int line) const { return ends_[static_cast<size_t>(std::clamp(line, 1, lineCount())) - 1]; }

  bool isContextAscii() const {
    const auto isAscii = [&](int line) {
      return line < 1 || line > lineCount() ||
             std::ranges::all_of(oldLine(line), [](unsigned char c) { return c < 0x80; });
    };
    return std::ranges::all_of(file_.edits, [&](const LineEdit& edit) {
      for (int away = 0; away < context_; ++away) {
        if (!isAscii(edit.at - 1 - away) || !isAscii(endOf(edit) + away)) return false;
      }
      return true;
    });
  }

  void addLine(char sign, std::string_view line, std::string_view end, bool isFirst) {
    text_.append(1, sign).append(hasMark_ && isFirst ? kUtf8Mark : "").append(line);
    text_ += end.empty() ? "\n\\ No newline at end of file\n" : end;
  }
  void addOldLines(char sign, int from, int to) {
    for (int line = from; line < to; ++line) addLine(sign, oldLine(line), lineEnd(line), line == 1);
  }

  void addHunk(std::span<const LineEdit> edits) {
    const int first = std::max(edits.front().at - context_, 1);
    const int end = std::min(endOf(edits.back()) + context_, lineCount() + 1);
    int growth = 0;
    for (const LineEdit& edit : edits) growth += static_cast<int>(edit.lines.size()) - edit.removed;
    // An empty range is named by the line before it.
    const auto range = [](int start, int count) {
      return std::to_string(count == 0 ? start - 1 : start) + "," + std::to_string(count);
    };
    text_ += "@@ -" + range(first, end - first) + " +" + range(first + shift_, end - first + growth) + " @@\n";
    shift_ += growth;
    int next = first;
    for (const LineEdit& edit : edits) {
      addOldLines(' ', next, edit.at);
      addOldLines('-', edit.at, next = endOf(edit));
      const std::string_view usual = lineEnd(edit.at - 1).empty() ? "\n" : lineEnd(edit.at - 1);
      for (const std::string& line : edit.lines) {
        const bool takesOldEnd = edit.removed > 0 && &line == &edit.lines.back();
        addLine('+', line, takesOldEnd ? lineEnd(next - 1) : usual, edit.at == 1 && &line == edit.lines.data());
      }
    }
    addOldLines(' ', next, end);
  }

  const FileEdits& file_;
  std::vector<std::string> ends_;
  bool hasMark_ = false;
  int context_ = kContextLines;
  // By how many lines the earlier hunks have made the file longer.
  int shift_ = 0;
  std::string text_;
};

}  // namespace

std::vector<std::string_view> linesOfFile(const Scene& scene, const Recording::File& file) {
  std::vector<std::string_view> lines = linesOf(scene.source);
  const std::vector<Recording::File>& files = scene.recording->files;
  const auto next = std::ranges::upper_bound(files, file.firstLine, {}, &Recording::File::firstLine);
  if (next != files.end()) lines.resize(std::min(static_cast<size_t>(next->firstLine) - 1, lines.size()));
  lines.erase(lines.begin(), lines.begin() + std::min<ptrdiff_t>(file.firstLine - 1, std::ssize(lines)));
  return lines;
}

std::vector<FileEdits> editsByFile(const Scene& scene, const std::vector<LineEdit>& edits) {
  if (edits.empty()) return {};
  if (!scene.recording) return {{std::string(kSourceName), linesOf(scene.source), edits}};
  std::vector<FileEdits> files;
  for (LineEdit edit : edits) {
    const Recording::File& file = scene.recording->fileOf(edit.at);
    if (files.empty() || files.back().name != file.name) files.push_back({file.name, linesOfFile(scene, file), {}});
    edit.at = scene.recording->lineInFile(edit.at);
    files.back().edits.push_back(std::move(edit));
  }
  return files;
}

std::string unifiedDiff(const Scene& scene, const std::vector<LineEdit>& edits) {
  std::string text;
  for (const FileEdits& file : editsByFile(scene, edits)) {
    // A tab tells `patch` where a name with spaces ends.
    const std::string name =
        withoutControlCharacters(file.name) + (file.name.find(' ') != std::string::npos ? "\t\n" : "\n");
    text.append("--- ").append(name).append("+++ ").append(name);
    text += HunkWriter(file, scene.recording ? fileAsRecorded(file) : std::nullopt).write();
  }
  return text;
}

std::string shortDiff(const Scene& scene, const std::vector<LineEdit>& edits) {
  std::string text;
  const auto add = [&](const char* sign, int number, std::string_view line) {
    text += sign + std::to_string(number) + " | " + withoutControlCharacters(trimmed(line)) + "\n";
  };
  for (const FileEdits& file : editsByFile(scene, edits)) {
    if (scene.recording && scene.recording->files.size() > 1) text += "  " + withoutControlCharacters(file.name) + "\n";
    int shift = 0;
    for (const LineEdit& edit : file.edits) {
      for (int line = edit.at; line < edit.at + edit.removed; ++line)
        add("  - ", line, file.lines[static_cast<size_t>(line) - 1]);
      for (const std::string& line : edit.lines) add("  + ", edit.at + shift++, line);
      shift -= edit.removed;
    }
  }
  return text;
}

}  // namespace pitchlab
