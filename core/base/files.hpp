#pragma once

#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/interrupt.hpp"
#include "core/base/limits.hpp"
#include "core/base/result.hpp"

namespace pitchlab {

// In lower case, with its dot.
std::string extensionOf(const std::string& path);

// Refuses more than the limit, by the file's size where it has one, so before reading.
Result<std::string> readFile(const std::string& path, Bytes limit = limits::kFile);
// The first 64 KiB, or nothing if they cannot be read.
std::string startOfFile(const std::string& path);

// One sort of output. It replaces an earlier one of its sort, or an empty file, and nothing else.
struct FileKind {
  // The key of its name.
  const char* name;
  bool (*isOne)(const std::string& path);
};
// For a place that is Pitchlab's own, or a file that the user has chosen to give up.
inline constexpr FileKind kAnyFile{"", [](const std::string& /*path*/) { return true; }};

// Says before long work what writing would say after it, and refuses a path that leads to one of the work's inputs.
// Throws InputError.
void checkOutput(const std::string& path, const FileKind& kind, const std::vector<std::string>& inputs);

// After a failure or a crash, `path` holds all of its old contents or all of the new.
// Writes through a symbolic link and keeps the file's permissions.
Result<Done> writeFileAtomically(const std::string& path, std::string_view contents, const FileKind& kind);

// Several files, each written in that way. None takes its place before all are on the disk, and without a commit
// nothing is left behind, even after an interrupt. The methods throw InputError.
class FileBatch {
 public:
  FileBatch() = default;
  ~FileBatch();
  FileBatch(const FileBatch&) = delete;
  FileBatch& operator=(const FileBatch&) = delete;

  // With the folders above it, as far as they are missing.
  void makeFolder(const std::string& path);
  void add(const std::string& path, std::string_view contents, const FileKind& kind);
  void commit();

 private:
  struct Entry {
    std::string path;
    std::string target;
    std::string temporary;
  };
  void discard();

  // An interrupt comes on another thread, and keeps this locked so that nothing more is written.
  std::mutex mutex_;
  std::vector<Entry> entries_;
  // The innermost first.
  std::vector<std::string> newFolders_;
  OnInterrupt onInterrupt_{[this] {
    mutex_.lock();
    discard();
  }};
};

}  // namespace pitchlab
