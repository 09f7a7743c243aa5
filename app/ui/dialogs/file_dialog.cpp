#include "app/ui/dialogs/file_dialog.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <cstdlib>

#include "app/ui/widgets/dialog.hpp"
#include "core/base/encoding.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/document/background.hpp"

namespace pitchlab {

namespace fs = std::filesystem;

void FileDialog::openExisting(const std::string& suggestion, UsePath use) {
  const std::vector<std::string> extensions{".json", ".cu",   ".cpp", ".c",   ".out", ".png",
                                            ".jpg",  ".jpeg", ".csv", ".tsv", ".npy"};
  open({tr("dialog.open_title"), suggestion, extensions, false}, std::move(use));
}

void FileDialog::open(FileQuestion question, UsePath use) {
  question_ = question;
  use_ = std::move(use);
  if (platform_.page != nullptr) return openInBrowser();
  std::error_code error;
  if (!question.start.empty()) folder_ = fs::absolute(question.start, error).parent_path();
  enter(folder_.empty() ? fs::current_path(error) : folder_);
  name_ = question.start.empty() ? "scene" + usualExtension() : question.start.filename().string();
  if (!question.saves) name_.clear();
  question.start = folder_ / name_;
  const WaitForPath waitForPath = platform_.fileDialog ? platform_.fileDialog(question) : nullptr;
  if (!waitForPath) return showOwn();
  const auto system = std::make_shared<Background<std::string>>(platform_.wake);
  system->start([waitForPath](const std::stop_token& stop) { return required(waitForPath(stop)); });
  showDialog({question.title, [this, system] { return drawWait(system->take()); }, 440});
}

void FileDialog::openInBrowser() {
  if (question_.saves) {
    name_ = question_.start.empty() ? "scene" + usualExtension() : question_.start.filename().string();
    problem_.clear();
    needsFocus_ = true;
    return showOwn();
  }
  platform_.page->pickFile(question_, [title = question_.title, use = use_](const std::string& path) {
    const auto used = catchInputError([&] { return required(use(path)); });
    if (!used) showQuestion(title, used.error(), {{"course.close"}});
  });
}

void FileDialog::showOwn() { showDialog({question_.title, std::bind_front(&FileDialog::drawOwn, this)}); }

// The own dialog takes over if the desktop's fails, or to say what is wrong with the chosen file.
bool FileDialog::drawWait(const std::optional<Result<std::string>>& answer) {
  wrappedText(tr("dialog.elsewhere"), theme().muted);
  ImGui::Spacing();
  if (button("dialog.here") || (answer && !*answer)) showOwn();
  if (buttonAfter(kGap, "dialog.cancel", false, kDialogButton)) return true;
  if (!answer || !*answer || (*answer)->empty()) return answer.has_value();
  const fs::path chosen = **answer;
  enter(chosen.parent_path());
  name_ = chosen.filename().string();
  // It has asked about replacing that very file.
  replacing_ = folder_ / name_;
  if (!submit()) showOwn();
  return true;
}

void FileDialog::enter(const fs::path& folder) {
  std::error_code error;
  folder_ = fs::weakly_canonical(folder, error);
  entries_ = {{false, ".."}};
  for (fs::directory_iterator entry(folder_, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code unknown;
    const bool isFile = !entry->is_directory(unknown);
    const std::string name = entry->path().filename().string();
    const bool isListed = !isFile || std::ranges::count(question_.extensions, extensionOf(name)) > 0;
    if (isListed && !name.starts_with('.')) entries_.emplace_back(isFile, name);
  }
  std::sort(entries_.begin() + 1, entries_.end());
  problem_ = error ? error.message() : "";
  replacing_.clear();
  needsFocus_ = true;
}

// Gives whether a file was chosen with a double click.
bool FileDialog::drawEntries() {
  bool isChosen = false;
  std::optional<fs::path> entered;
  const Child child("entries", {0, std::min(ImGui::GetIO().DisplaySize.y * 0.36F, 320.0F)}, ImGuiChildFlags_Borders);
  for (const auto& [isFile, name] : entries_) {
    const std::string label = withoutControlCharacters(name) + (isFile ? "" : "/");
    const Control control{"entry/" + name, label, isFile ? tr("dialog.file") : tr("dialog.folder")};
    if (!listItem(control, name == name_)) continue;
    const bool isSecondClick = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    if (isFile) {
      isChosen = isSecondClick && name_ == name;
      name_ = name;
    } else if (!isSecondClick) {
      entered = folder_ / name;
    }
  }
  if (entered) enter(*entered);
  return isChosen;
}

// Acts on the typed name, and gives whether the dialog is done. A folder is entered, and a file that exists is replaced
// only when it is given a second time.
bool FileDialog::submit() {
  if (platform_.page != nullptr) {
    // The browser sees to it that no file of the user's is replaced.
    fs::path name = replaced(name_, {{"/", "-"}, {"\\", "-"}});
    if (!name.has_extension()) name += usualExtension();
    return use(name.string().starts_with('.') ? "_" + name.string() : name.string());
  }
  const char* home = std::getenv("HOME");
  fs::path path = name_.starts_with("~/") && home != nullptr ? fs::path(home) / name_.substr(2) : folder_ / name_;
  std::error_code error;
  needsFocus_ = true;
  if (fs::is_directory(path, error)) {
    enter(path);
    name_.clear();
    return false;
  }
  if (question_.saves && !path.has_extension()) path += usualExtension();
  if (question_.saves && fs::exists(path, error) && std::exchange(replacing_, path) != path) {
    problem_ = tr("dialog.replace", withoutControlCharacters(path.filename().string()));
    return false;
  }
  return use(path.string());
}

bool FileDialog::use(const std::string& path) {
  // A copy, since it may open this dialog again for the next file.
  const UsePath action = use_;
  const auto used = catchInputError([&] { return required(action(path)); });
  if (!used) problem_ = used.error();
  return static_cast<bool>(used);
}

bool FileDialog::drawOwn() {
  const bool hasFolders = platform_.page == nullptr;
  if (hasFolders) labelText(withoutControlCharacters(folder_.string()), {Font::Mono, 14, theme().muted});
  if (!hasFolders)
    wrappedText(tr(question_.extensions.empty() ? "web.download_folder" : "web.download"), theme().muted);
  bool isSubmitted = hasFolders && drawEntries();
  ImGui::SetNextItemWidth(-1);
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) && std::exchange(needsFocus_, false)) ImGui::SetKeyboardFocusHere();
  constexpr ImGuiInputTextFlags kFlags = ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll;
  if (ImGui::InputTextWithHint("##name", tr("dialog.name").c_str(), &name_, kFlags)) isSubmitted = true;
  finishControl("dialog.name");
  if (!problem_.empty()) wrappedText(problem_, theme().alarm);
  if (mainButton(question_.saves ? "dialog.save" : "dialog.open")) isSubmitted = true;
  return cancelButton() || (isSubmitted && !name_.empty() && submit());
}

}  // namespace pitchlab
