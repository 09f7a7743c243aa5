#include "core/document/unsaved_store.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <cstring>

#include "core/base/encoding.hpp"
#include "core/base/files.hpp"
#include "core/base/limits.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/plan.hpp"
#include "core/scene/scene_file.hpp"

namespace pitchlab {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> entriesOf(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator(); entry.increment(error))
    entries.push_back(entry->path());
  std::ranges::sort(entries);
  return entries;
}

// A path need not be UTF-8, so it stands before the scene, up to a zero. After another zero may stand the digest of
// the file that the work started from.
std::optional<Document> documentIn(const fs::path& file, Compiler& compiler, const std::stop_token& stop) {
  const auto contents = readFile(file.string(), limits::kSceneFile);
  const size_t end = contents ? contents->find('\0') : std::string::npos;
  if (end == std::string::npos) return std::nullopt;
  const std::vector<std::string_view> parts = splitAt(std::string_view(*contents).substr(end), {"\0", 1});
  auto scene = parts.empty() ? Failure{} : parseScene(parts[0]);
  if (scene) scene = withCompiledSource(std::move(*scene), compiler, stop);
  if (!scene || !planScene(*scene)) return std::nullopt;
  const std::string path = contents->substr(0, end);
  const auto saved = path.empty() ? Failure{} : Document::load(path, compiler, stop);
  uint64_t digest = saved ? saved->fileDigest() : 0;
  if (parts.size() > 1) digest = static_cast<uint64_t>(parseInteger(parts[1]).value_or(0));
  Document document(saved ? saved->scene() : Scene(), path, digest);
  document.editAsOneGesture(*scene);
  return document;
}

// The two paths, the encoding and the edited text, each up to a zero, and then the bytes that the work started from.
std::string contentsOf(const EditedFile& file) {
  return joined({file.path, file.program, file.saved.encoding, file.buffer.text(), file.saved.bytes}, {"\0", 1});
}

std::optional<EditedFile> editedFileIn(const fs::path& file) {
  const auto contents = readFile(file.string());
  std::string_view rest = contents ? std::string_view(*contents) : "";
  std::array<std::string, 4> parts;
  for (std::string& part : parts) {
    if (rest.find('\0') == std::string_view::npos) return std::nullopt;
    part = rest.substr(0, rest.find('\0'));
    rest.remove_prefix(part.size() + 1);
  }
  const auto& [path, program, encoding, text] = parts;
  return EditedFile{
      path, program, {std::string(rest), encoding, withPlainLines(inUtf8(rest, encoding))}, TextBuffer(text)};
}

void claimEdits(const fs::path& file, std::vector<UnsavedStore::Orphan>& orphans) {
  std::optional<EditedFile> edited = editedFileIn(file);
  if (!edited) return;
  const auto now = readFile(edited->path);
  std::error_code ignored;
  if (now && decodedText(*now) == edited->buffer.text()) {
    fs::remove(file, ignored);
  } else {
    orphans.push_back({file, Document(Scene()), std::move(edited)});
  }
}

}  // namespace

bool UnsavedStore::lock(const fs::path& folder) {
  const Descriptor& held = locks_.emplace_back(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (flock(held.number(), LOCK_EX | LOCK_NB) == 0) return true;
  locks_.pop_back();
  return false;
}

std::vector<UnsavedStore::Orphan> UnsavedStore::claimOrphans(Compiler& compiler, const std::stop_token& stop) {
  std::vector<Orphan> orphans;
  for (const fs::path& folder : entriesOf(all_)) {
    // A folder that is locked belongs to a window that is still open.
    if (!lock(folder)) continue;
    std::error_code ignored;
    for (const fs::path& file : entriesOf(folder)) {
      if (file.extension() == ".edits") {
        claimEdits(file, orphans);
        continue;
      }
      auto document = file.extension() == ".unsaved" ? documentIn(file, compiler, stop) : std::nullopt;
      // Half written when its window was killed, or saved just before.
      const bool isSpent = document ? !document->hasUnsavedChanges() : file.extension() != ".unsaved";
      if (isSpent) fs::remove(file, ignored);
      if (!isSpent && document) orphans.push_back({file, std::move(*document)});
    }
    // Only if it is empty.
    fs::remove(folder, ignored);
  }
  return orphans;
}

Result<Done> UnsavedStore::makeOwnFolder() {
  std::error_code error;
  if (!own_.empty() && fs::exists(own_, error)) return Done{};
  fs::create_directories(all_, error);
  std::string name = (all_ / "XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr)
    return Failure{tr("file.unwritable", withoutControlCharacters(all_.string()), std::strerror(errno))};
  own_ = name;
  lock(own_);
  return Done{};
}

Result<Done> UnsavedStore::keepEdits(const std::vector<EditedFile>& files) {
  const auto copyOf = [&](size_t index) { return own_ / (std::to_string(index) + ".edits"); };
  for (size_t i = 0; i < files.size(); ++i) {
    auto kept = makeOwnFolder();
    if (kept) kept = writeFileAtomically(copyOf(i).string(), contentsOf(files[i]), kAnyFile);
    if (!kept) return kept;
    editsKept_ = std::max(editsKept_, i + 1);
  }
  std::error_code ignored;
  while (editsKept_ > files.size()) fs::remove(copyOf(--editsKept_), ignored);
  // Only if it is empty.
  if (!own_.empty()) fs::remove(own_, ignored);
  return Done{};
}

Result<Done> UnsavedStore::keep(size_t slot, const Scene& scene, const std::string& path, uint64_t fileDigest) {
  if (auto made = makeOwnFolder(); !made) return made;
  std::error_code error;
  const std::string contents = (path.empty() ? "" : fs::absolute(path, error).string()) + '\0' + sceneToJson(scene) +
                               '\0' + std::to_string(fileDigest);
  if (contents.size() > limits::kSceneFile.asSize()) return Failure{tr("limit.file", limits::kSceneFile.count >> 20)};
  return writeFileAtomically(fileOf(slot).string(), contents, kAnyFile);
}

void UnsavedStore::drop(size_t slot) {
  if (own_.empty()) return;
  std::error_code ignored;
  fs::remove(fileOf(slot), ignored);
  fs::remove(own_, ignored);
}

}  // namespace pitchlab
