#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>

#include "app/render/shown_buffers.hpp"

namespace pitchlab {

// What a file dialog asks for.
struct FileQuestion {
  std::string title;
  // A suggestion, which may be empty.
  std::filesystem::path start;
  // Such as ".json". The first is for a name that is typed without one. Empty for a folder.
  std::vector<std::string> extensions;
  bool saves = true;
};

// Shows a dialog and waits for it. Gives an empty path if the user cancels, and fails if the dialog does not work.
using WaitForPath = std::function<Result<std::string>(const std::stop_token& stop)>;
// Puts a PNG on the clipboard.
using CopyImage = std::function<Result<Done>(std::string png)>;

// A scene or a lesson that a site has.
struct Published {
  std::string name;
  // By Language.
  std::vector<std::string> titles;
};

// Where the page has put one by the time that a link to it is opened.
inline constexpr std::string_view kPublishedFolder = "/site/";

// What differs where the window is a page in a browser. It has files of its own in the current folder: what the user
// picks is put there, and what Pitchlab writes there is handed to the user as a download.
struct BrowserPage {
  std::string address;
  // Where the desktop app is to be had. May be empty.
  std::string desktopAddress;
  std::vector<Published> published;
  // For a frame in another page: the picture and little else.
  bool isCompact = false;
  // Calls `use` in a later frame, unless the user cancels.
  std::function<void(const FileQuestion& question, std::function<void(const std::string& path)> use)> pickFile;
  std::function<void(const std::string& address, bool inNewTab)> visit;
};

// What the window needs of the system that it runs on.
struct Platform {
  // The system's own file dialog. Gives an empty function if it has none.
  std::function<WaitForPath(const FileQuestion& question)> fileDialog;
  CopyImage copyImage;
  MakeDeviceAtlas makeDeviceAtlas = nullptr;
  // Asks for another frame. Any thread may call it.
  std::function<void()> wake;
  // Null on the desktop.
  const BrowserPage* page = nullptr;
};

}  // namespace pitchlab
