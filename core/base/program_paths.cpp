#include "core/base/program_paths.hpp"

#include <algorithm>
#include <filesystem>

#include "core/base/files.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

bool hasExtensionAmong(const std::string& path, std::string_view extensions) {
  return std::ranges::count(splitAt(extensions, " "), extensionOf(path)) > 0;
}

}  // namespace

bool isSourcePath(const std::string& path) { return hasExtensionAmong(path, ".cu .cpp .cc .cxx .c"); }

bool isExecutableFile(const std::string& path) {
  namespace fs = std::filesystem;
  if (hasExtensionAmong(path, ".json .png .jpg .jpeg .csv .tsv .txt .npy")) return false;
  std::error_code missing;
  const fs::file_status status = fs::status(path, missing);
  return fs::is_regular_file(status) && (status.permissions() & fs::perms::owner_exec) != fs::perms::none &&
         startOfFile(path).starts_with("\177ELF");
}

}  // namespace pitchlab
