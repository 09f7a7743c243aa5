#include "app/ui/shell/settings.hpp"

#include <cstdlib>
#include <filesystem>

#include "app/view/drawing/theme.hpp"
#include "core/base/files.hpp"
#include "core/scene/json_parser.hpp"

namespace pitchlab {
namespace {

// Null unless the file holds a JSON object.
Json objectIn(const std::string& path) {
  const auto json = catchInputError([&] { return parseSceneJson(required(readFile(path))); });
  return json && json->is_object() ? *json : Json();
}

Json jsonOf(const Settings& settings) {
  return {{"language", settings.language ? Json(codeOf(*settings.language)) : Json()},
          {"theme", settings.theme},
          {"zoom", settings.zoom},
          {"tourOffered", settings.wasOfferedTour},
          {"solved", settings.solved},
          {"pages", settings.pages},
          {"recentFiles", settings.recentFiles},
          {"site", settings.site},
          {"playlist", settings.playlist ? Json(*settings.playlist) : Json()}};
}

template <class T>
std::optional<T> fieldOf(const Json& json, const char* key) try {
  return json.at(key).get<T>();
} catch (const Json::exception&) {
  return std::nullopt;
}

std::string underXdg(const char* variable, const char* usual, const char* own) {
  const char* folder = std::getenv(variable);
  const char* home = std::getenv("HOME");
  if (folder != nullptr && *folder == '/') return std::string(folder) + own;
  return home != nullptr && *home == '/' ? std::string(home) + usual + own : "";
}

Settings settingsIn(const Json& json) {
  Settings settings;
  const auto code = std::ranges::find(kLanguageCodes, fieldOf<std::string>(json, "language").value_or(""));
  if (code != kLanguageCodes.end()) settings.language = static_cast<Language>(code - kLanguageCodes.begin());
  const std::string theme = fieldOf<std::string>(json, "theme").value_or("");
  if (std::ranges::count(kThemeNames, theme) > 0) settings.theme = theme;
  settings.zoom = std::clamp(fieldOf<double>(json, "zoom").value_or(1), kZooms.front(), kZooms.back());
  settings.wasOfferedTour = fieldOf<bool>(json, "tourOffered").value_or(false);
  settings.solved = fieldOf<std::set<std::string>>(json, "solved").value_or(settings.solved);
  settings.pages = fieldOf<std::map<std::string, size_t>>(json, "pages").value_or(settings.pages);
  settings.site = fieldOf<std::string>(json, "site").value_or(settings.site);
  settings.playlist = fieldOf<std::vector<std::string>>(json, "playlist");
  settings.recentFiles = fieldOf<std::vector<std::string>>(json, "recentFiles").value_or(settings.recentFiles);
  return settings;
}

}  // namespace

std::string usualSettingsPath() { return underXdg("XDG_CONFIG_HOME", "/.config", "/pitchlab/settings.json"); }
std::string usualAutosaveFolder() { return underXdg("XDG_STATE_HOME", "/.local/state", "/pitchlab/unsaved"); }

void Settings::noteRecent(const std::string& path) {
  constexpr size_t kMostRecent = 10;
  std::error_code unknown;
  const std::string whole = std::filesystem::absolute(path, unknown).lexically_normal().string();
  std::erase(recentFiles, whole);
  recentFiles.insert(recentFiles.begin(), whole);
  recentFiles.resize(std::min(recentFiles.size(), kMostRecent));
}

Settings loadSettings(const std::string& path) { return settingsIn(objectIn(path)); }

Result<Done> saveSettings(const Settings& settings, const Settings& before, const std::string& path) {
  // A slip in editing the file must not cost the progress in it.
  const Json stored = objectIn(path);
  std::error_code ignored;
  if (stored.is_null() && std::filesystem::is_regular_file(path, ignored))
    std::filesystem::rename(path, path + ".damaged", ignored);

  // Another window may have saved since, so only what has changed here is written.
  const Json earlier = jsonOf(before);
  const Json now = jsonOf(settings);
  Json json = earlier;
  if (stored.is_object()) json.update(stored);
  for (const auto& [key, value] : now.items()) {
    if (value != earlier[key]) json[key] = value;
  }
  std::set<std::string> solved = settingsIn(stored).solved;
  solved.insert(settings.solved.begin(), settings.solved.end());
  json["solved"] = solved;
  return catchInputError([&] {
    FileBatch batch;
    batch.makeFolder(std::filesystem::path(path).parent_path().string());
    batch.add(path, json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n", kAnyFile);
    batch.commit();
    return Done{};
  });
}

}  // namespace pitchlab
