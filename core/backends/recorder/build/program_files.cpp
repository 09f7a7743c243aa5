#include "core/backends/recorder/build/program_files.hpp"

#include <algorithm>

#include "core/backends/recorder/build/old_code_copies.hpp"
#include "core/base/encoding.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostFiles = 200;
constexpr Bytes kAllFiles{int64_t{8} << 20};

// A name that is safe in a shell. A source is compiled as CUDA, unless its extension is that of C, C++ or PTX.
std::string plainName(const fs::path& path, bool isCompiled) {
  const auto otherExtensions = splitAt(".c .cc .cpp .cxx .ptx", " ");
  const std::string extension = extensionOf(path.string());
  const bool isOther = std::ranges::count(otherExtensions, extension) > 0;
  std::string name = path.filename().string();
  if (isCompiled) name = path.stem().string() + (isOther ? extension : ".cu");
  const auto isUnsafe = [](unsigned char c) { return c >= 0x80 || (std::isalnum(c) == 0 && c != '.' && c != '-'); };
  std::ranges::replace_if(name, isUnsafe, '_');
  return name;
}

// Whether the compiler can be given the file's own bytes, rather than their decoded text. It cannot read UTF-16. And
// the last byte of a GBK or Big5 character may be a backslash, which would take the next line into a comment or break a
// string.
bool isCodeAsItStands(const std::string& bytes, const std::string& text) {
  const std::string plain = withPlainLines(bytes);
  const auto hasAsMany = [&](char c) { return std::ranges::count(plain, c) == std::ranges::count(text, c); };
  return bytes.find('\0') == std::string::npos && hasAsMany('\\') && hasAsMany('\n');
}

}  // namespace

ProgramFiles::ProgramFiles(const BuildOptions& options)
    : includeFolders_(options.includeFolders), namesCopiesByPath_(options.isStandIn) {
  for (const std::string& source : options.sources) add(source, true);
  for (const std::string& line : options.preamble) preamble_ += withIncludeOfCopy(line, {}) + "\n";
  Bytes size;
  int firstLine = 1;
  // Reading a file adds those that it includes.
  for (size_t i = 0; i < files_.size(); ++i) {
    const auto bytes = readFile(files_[i].path.string());
    if (!bytes) throw InputError(i == 0 ? bytes.error() : tr("place.field", excerpt(files_[i].name), bytes.error()));
    size = size + Bytes(std::ssize(*bytes));
    if (size > kAllFiles || files_.size() > kMostFiles)
      throw InputError(tr("limit.program_files", static_cast<int64_t>(kMostFiles), kAllFiles.count >> 20));
    files_[i].firstLine = firstLine;
    take(i, *bytes);
    firstLine += static_cast<int>(files_[i].lines.size());
  }
  adaptOldCode(files_);
}

ProgramFiles::ProgramFiles(std::vector<File> built) : files_(std::move(built)) {
  for (size_t i = 1; i < files_.size(); ++i)
    files_[i].firstLine = files_[i - 1].firstLine + static_cast<int>(files_[i - 1].lines.size());
}

// Fills in the lines that are shown, and the copy that is compiled. This may add files, so it takes an index.
void ProgramFiles::take(size_t index, const std::string& bytes) {
  const std::string encoding = bytes.empty() ? "ASCII" : encodingOf(bytes);
  std::vector<std::string> text{withPlainLines(inUtf8(bytes, encoding))};
  const bool keepsBytes = isCodeAsItStands(bytes, text[0]);
  std::vector<std::string> code{keepsBytes ? withPlainLines(bytes) : text[0]};
  files_[index].encoding = keepsBytes ? encoding : "UTF-8";

  const std::vector<std::string_view> lines = linesOf(text);
  const std::vector<std::string_view> codeLines = linesOf(code);
  const fs::path folder = fs::path(files_[index].name).parent_path();
  const size_t count = lines.size() - (text[0].ends_with('\n') ? 1 : 0);
  for (size_t n = 0; n < count; ++n) {
    const std::string line(lines[n]);
    const std::string redirected = withIncludeOfCopy(line, folder);
    files_[index].lines.push_back(line);
    files_[index].copy.append(redirected != line ? redirected : codeLines.at(n)).append("\n");
  }
}

// Gives the file's index. One that is there already, by any path, is not added again.
size_t ProgramFiles::add(const fs::path& path, bool isCompiled) {
  std::error_code unknown;
  fs::path whole = fs::weakly_canonical(path, unknown);
  if (unknown) whole = path;
  const auto index = static_cast<size_t>(std::ranges::find(files_, whole, &File::path) - files_.begin());
  const size_t folder = namesCopiesByPath_ ? std::hash<std::string>()(whole.string()) : index;
  if (index == files_.size())
    files_.push_back({path.string(), whole, std::to_string(folder) + "/" + plainName(path, isCompiled), isCompiled});
  return index;
}

// If the line includes one of the user's headers, adds that header and gives a line that includes its copy. Any other
// line stays as it is. `folder` is that of the file that has the line.
std::string ProgramFiles::withIncludeOfCopy(const std::string& line, const fs::path& folder) {
  const std::string_view text = trimmed(line);
  if (!text.starts_with('#') || !trimmed(text.substr(1)).starts_with("include")) return line;
  const size_t open = line.find_first_of("\"<");
  const size_t close = open == std::string::npos ? open : line.find_first_of("\">", open + 1);
  if (close == std::string::npos) return line;
  std::string name = line.substr(open + 1, close - open - 1);
  std::ranges::replace(name, '\\', '/');

  // Searched in the order of a compiler.
  std::vector<fs::path> folders(includeFolders_.begin(), includeFolders_.end());
  if (line[open] == '"') folders.insert(folders.begin(), folder);
  for (const fs::path& each : folders) {
    std::error_code missing;
    // CUDA's own folder may be among them, and its headers are not the user's.
    if (!fs::is_regular_file(each / name, missing) || fs::exists(each / "cuda_runtime_api.h", missing)) continue;
    const size_t included = add(each / name, false);
    return line.substr(0, open) + "\"../" + files_[included].copyName + '"' + line.substr(close + 1);
  }
  return line;
}

std::vector<std::string> ProgramFiles::lines() const {
  std::vector<std::string> all;
  for (const File& file : files_) all.insert(all.end(), file.lines.begin(), file.lines.end());
  return all;
}

std::string ProgramFiles::textOf(int firstLine, int lastLine) const {
  std::string text;
  for (const File& file : files_) {
    for (int i = std::max(firstLine - file.firstLine, 0); i <= lastLine - file.firstLine && i < std::ssize(file.lines);
         ++i)
      text.append(file.lines[static_cast<size_t>(i)]).append("\n");
  }
  return text;
}

std::vector<Recording::File> ProgramFiles::places() const {
  std::vector<Recording::File> places;
  places.reserve(files_.size());
  for (const File& file : files_) places.push_back({file.name, file.firstLine});
  return places;
}

std::string ProgramFiles::literalEncoding() const {
  const auto telling = std::ranges::find_if(files_, [](const File& file) { return file.encoding != "ASCII"; });
  return telling == files_.end() ? "" : telling->encoding;
}

bool ProgramFiles::areAllUnicode() const {
  return std::ranges::all_of(files_,
                             [](const File& file) { return file.encoding == "ASCII" || file.encoding == "UTF-8"; });
}

int ProgramFiles::lineOf(std::string_view copyPath, int64_t line) const {
  for (const File& file : files_) {
    if (line > 0 && (copyPath == file.copyName || copyPath.ends_with("/" + file.copyName)))
      return file.firstLine - 1 + static_cast<int>(std::min(line, std::ssize(file.lines)));
  }
  return 0;
}

std::string ProgramFiles::withOwnNames(std::string text) const {
  for (const File& file : files_) {
    if (const size_t at = text.find(file.copyName); at != std::string::npos)
      text.replace(at, file.copyName.size(), file.name);
  }
  return text;
}

}  // namespace pitchlab
