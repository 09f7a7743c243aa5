#include "core/base/files.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>

#include "core/base/limits.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::error_code lastError() { return {errno, std::generic_category()}; }

std::error_code writeToDisk(const fs::path& path, std::string_view contents, const fs::file_status& replaced) {
  const File file(std::fopen(path.c_str(), "wbx"));
  if (!file) return lastError();
  // Some file systems have no permissions to keep.
  std::error_code ignored;
  if (fs::exists(replaced)) fs::permissions(path, replaced.permissions(), ignored);
  const bool written = std::fwrite(contents.data(), 1, contents.size(), file.get()) == contents.size() &&
                       std::fflush(file.get()) == 0 && fsync(fileno(file.get())) == 0;
  return written ? std::error_code() : lastError();
}

}  // namespace

Result<std::string> readFile(const std::string& path) {
  std::error_code noSize;
  const auto size = fs::file_size(path, noSize);
  if (!noSize && size > limits::kFile.asSize()) return Failure{tr("limit.file")};

  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) return Failure{tr("file.unreadable", lastError().message())};
  std::string contents;
  std::array<char, 65536> block{};
  while (std::feof(file.get()) == 0) {
    contents.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get()) != 0) return Failure{tr("file.unreadable", lastError().message())};
    if (contents.size() > limits::kFile.asSize()) return Failure{tr("limit.file")};
  }
  return contents;
}

Result<Done> writeFileAtomically(const std::string& path, std::string_view contents) {
  const auto failure = [&](const std::string& cause) { return Failure{tr("file.unwritable", path, cause)}; };
  std::error_code error;
  const fs::path target = fs::weakly_canonical(path, error);
  if (error) return failure(error.message());
  const fs::file_status replaced = fs::status(target, error);
  if (fs::exists(replaced)) {
    if (!fs::is_regular_file(replaced)) return failure(tr("file.not_regular"));
    // A rename would go around the file's own write protection.
    if (access(target.c_str(), W_OK) != 0) return failure(lastError().message());
  }

  const fs::path temporary = target.parent_path() / (".pitchlab-" + hexText(std::random_device()(), 8) + ".tmp");
  error = writeToDisk(temporary, contents, replaced);
  if (!error) fs::rename(temporary, target, error);
  if (!error) return Done{};
  std::error_code ignored;
  fs::remove(temporary, ignored);
  return failure(error.message());
}

}  // namespace pitchlab
