#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "app/ui/shell/platform.hpp"
#include "core/base/result.hpp"

namespace pitchlab {

// Asks for the file of a scene, a program, a figure, a race or a matrix, or for a new folder. Stays open, showing the
// cause, if `use` fails or throws InputError.
class FileDialog {
 public:
  using UsePath = std::function<Result<Done>(const std::string&)>;

  // The system's own dialog comes first where there is one. A browser has its picker, and asks only for a download's
  // name.
  explicit FileDialog(const Platform& platform) : platform_(platform) {}

  void open(FileQuestion question, UsePath use);
  // For any file that Pitchlab can open. `suggestion` may be empty.
  void openExisting(const std::string& suggestion, UsePath use);

 private:
  std::string usualExtension() const { return question_.extensions.empty() ? "" : question_.extensions.front(); }
  void openInBrowser();
  void showOwn();
  bool drawOwn();
  bool drawWait(const std::optional<Result<std::string>>& answer);
  void enter(const std::filesystem::path& folder);
  bool drawEntries();
  bool submit();
  bool use(const std::string& path);

  const Platform& platform_;
  FileQuestion question_;
  UsePath use_;
  std::filesystem::path folder_;
  // Whether each is a file, and its name. So sorting puts the folders first.
  std::vector<std::pair<bool, std::string>> entries_;
  std::string name_;
  std::string problem_;
  // The file that the user has been warned about replacing.
  std::filesystem::path replacing_;
  bool needsFocus_ = false;
};

}  // namespace pitchlab
