#include "app/platform/web/downloads.hpp"
#include <sys/stat.h>
#include <zip.h>
#include <ctime>
#include "app/platform/web/host.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

namespace fs = std::filesystem;

constexpr const char* kArchive = "/tmp/download.zip";

void addToArchive(zipFile archive, const std::string& name) {
  constexpr unsigned kNamesAreUtf8 = 1U << 11U;
  const std::string bytes = required(readFile(name));
  const std::time_t now = std::time(nullptr);
  const std::tm& date = *std::localtime(&now);
  zip_fileinfo info{};
  info.tmz_date = {date.tm_sec, date.tm_min, date.tm_hour, date.tm_mday, date.tm_mon, date.tm_year};
  const bool isAdded =
      zipOpenNewFileInZip4(archive, name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED, Z_BEST_SPEED, 0,
                           -MAX_WBITS, DEF_MEM_LEVEL, Z_DEFAULT_STRATEGY, nullptr, 0, 0, kNamesAreUtf8) == ZIP_OK &&
      zipWriteInFileInZip(archive, bytes.data(), static_cast<unsigned>(bytes.size())) == ZIP_OK &&
      zipCloseFileInZip(archive) == ZIP_OK;
  if (!isAdded) throw std::bad_alloc();
}

void writeArchive(const std::vector<std::string>& names) {
  const auto close = [](zipFile open) { zipClose(open, nullptr); };
  const std::unique_ptr<void, decltype(close)> archive(zipOpen(kArchive, APPEND_STATUS_CREATE));
  for (const std::string& name : names) {
    if (!fs::is_directory(name)) {
      addToArchive(archive.get(), name);
      continue;
    }
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(name)) {
      if (entry.is_regular_file()) addToArchive(archive.get(), entry.path().string());
    }
  }
}

// Work in the background writes its files under hidden names, and renames them when all are there.
bool isFinished(const fs::directory_entry& entry) {
  const auto isHidden = [](const fs::directory_entry& each) {
    return each.path().filename().string().starts_with('.');
  };
  if (!entry.is_directory()) return !isHidden(entry);
  return !fs::is_empty(entry) && std::ranges::none_of(fs::directory_iterator(entry), isHidden);
}

}  // namespace

Downloads::Listing Downloads::listing() {
  Listing files;
  for (const fs::directory_entry& entry : fs::directory_iterator(".")) {
    struct stat status = {};
    if (isFinished(entry) && stat(entry.path().c_str(), &status) == 0)
      files[entry.path().filename().string()] = status.st_ino;
  }
  return files;
}

void Downloads::noteKnown(const std::string& name) { known_[name] = listing()[name]; }

void Downloads::handOver() {
  std::vector<std::string> fresh;
  for (const auto& [name, number] : listing()) {
    if (std::exchange(known_[name], number) != number) fresh.push_back(name);
  }
  if (fresh.empty()) return;
  if (fresh.size() == 1 && !fs::is_directory(fresh.front())) {
    tellPage({{"type", "download"}, {"path", fresh.front()}, {"name", fresh.front()}});
  } else {
    writeArchive(fresh);
    tellPage({{"type", "download"}, {"path", kArchive}, {"name", fs::path(fresh.front()).stem().string() + ".zip"}});
    fs::remove(kArchive);
  }
  for (const std::string& name : fresh) {
    if (extensionOf(name) != ".json") fs::remove_all(name);
  }
}

}  // namespace pitchlab
