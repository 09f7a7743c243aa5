#pragma once

#include <filesystem>
#include <string>
#include <vector>
#include "core/scene/scene.hpp"

namespace pitchlab {

// A scene or a lesson on a site, with its kernels.
struct SiteEntry {
  // The file that it came from. Its name on the site is made of that file's.
  std::string path;
  Scene scene;
};

struct Site {
  // The browser's build of Pitchlab.
  std::filesystem::path application;
  std::vector<SiteEntry> entries;
  // Where visitors can get the desktop app. May be empty.
  std::string desktopAddress;
};

// Throws InputError unless the folder is new, empty or an earlier site, or has none of a site's files.
void checkSiteFolder(const Site& site, const std::string& folder);
// Writes all files or none, and removes the scenes of an earlier site that this one lacks. Gives the entries' names.
// Throws InputError.
std::vector<std::string> writeSite(const Site& site, const std::string& folder);

}  // namespace pitchlab
