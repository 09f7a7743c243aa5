#pragma once

#include <map>
#include <optional>
#include <set>

#include "app/sharing/link.hpp"
#include "core/base/result.hpp"
#include "core/base/text.hpp"

namespace pitchlab {

// What the window remembers from one start to the next.
struct Settings {
  // Empty follows the system.
  std::optional<Language> language;
  std::string theme = "light";
  double zoom = 1;
  bool wasOfferedTour = false;
  // By the lesson's id.
  std::set<std::string> solved;
  std::map<std::string, size_t> pages;
  // Empty for the shipped one.
  std::optional<std::vector<std::string>> playlist;
  // Whole paths, the latest first.
  std::vector<std::string> recentFiles;

  // Where the desktop's links lead.
  std::string site{kLocalSite};

  void noteRecent(const std::string& path);
  bool operator==(const Settings&) const = default;
};

inline constexpr std::array kZooms{0.75, 0.9, 1.0, 1.1, 1.25, 1.5, 2.0};

// Under XDG_CONFIG_HOME. Empty if there is no home.
std::string usualSettingsPath();
// Under XDG_STATE_HOME, likewise.
std::string usualAutosaveFolder();
// What is missing or damaged gets its default.
Settings loadSettings(const std::string& path);
// Writes what differs from `before`, and keeps the rest of the file. A damaged one is first renamed to *.damaged.
Result<Done> saveSettings(const Settings& settings, const Settings& before, const std::string& path);

}  // namespace pitchlab
