#include "app/sharing/site.hpp"
#include <algorithm>
#include "app/figure/local_title.hpp"
#include "app/lesson/lesson.hpp"
#include "app/lesson/narration.hpp"
#include "app/sharing/link.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/formats/scene_saving.hpp"
#include "core/scene/json_parser.hpp"

namespace pitchlab {
namespace {

namespace fs = std::filesystem;

// The page reads this file. It also marks a folder as a site of Pitchlab's.
constexpr const char* kIndex = "site.json";
constexpr const char* kIndexKey = "pitchlabSite";

fs::path pathOfEntry(const std::string& folder, const std::string& name) {
  return fs::path(folder) / "scenes" / (name + ".json");
}

// The names of its entries. Empty if the folder is no site.
std::optional<std::vector<std::string>> earlierSiteIn(const std::string& folder) try {
  const auto text = readFile((fs::path(folder) / kIndex).string());
  const Json index = text ? Json::parse(*text) : Json();
  if (!index.contains(kIndexKey)) return std::nullopt;
  std::vector<std::string> names;
  for (const Json& entry : index.at("entries")) names.push_back(entry.at("name"));
  std::erase_if(names, std::not_fn(isPublishedName));
  return names;
} catch (const Json::exception&) {
  return std::nullopt;
}

// Short and plain, since they stand in links.
std::vector<std::string> namesOf(const Site& site) {
  std::vector<std::string> names;
  for (const SiteEntry& entry : site.entries) {
    std::string stem = fs::path(entry.path).stem().string();
    std::ranges::replace_if(stem, [](char c) { return !isPublishedName({&c, 1}); }, ' ');
    const std::vector<std::string_view> words = splitAt(stem, " ");
    stem = words.empty() ? "scene" : joined({words.begin(), words.end()}, "-");
    std::string name = stem;
    for (int number = 2; std::ranges::count(names, name) > 0; ++number) name = stem + "-" + std::to_string(number);
    names.push_back(name);
  }
  return names;
}

// From the application's folder.
std::vector<fs::path> filesOf(const Site& site) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(site.application)) {
    if (entry.is_regular_file()) files.push_back(entry.path().lexically_relative(site.application));
  }
  std::erase(files, kIndex);
  return files;
}

Json entryJson(const SiteEntry& entry, const std::string& name) {
  const auto lesson = readLesson(entry.scene);
  Json titles = Json::array();
  for (size_t each = 0; each < kLanguageCodes.size(); ++each) {
    const LanguageScope scope(static_cast<Language>(each));
    const std::string title = lesson ? plainTextOf(lesson->title) : localTitleOf(entry.scene);
    titles.push_back(title.empty() ? fs::path(entry.path).stem().string() : title);
  }
  return {{"name", name}, {"titles", titles}};
}

}  // namespace

void checkSiteFolder(const Site& site, const std::string& folder) {
  std::vector<std::string> inputs;
  inputs.reserve(site.entries.size());
  for (const SiteEntry& entry : site.entries) inputs.push_back(entry.path);
  constexpr FileKind kNewFile{"file.a_site", [](const std::string& /*path*/) { return false; }};
  const auto earlier = earlierSiteIn(folder);
  const FileKind& kind = earlier ? kAnyFile : kNewFile;
  checkOutput((fs::path(folder) / kIndex).string(), kind, inputs);
  for (const fs::path& file : filesOf(site)) checkOutput((folder / file).string(), kind, inputs);
  for (const std::string& name : namesOf(site)) {
    const bool isOwn = earlier && std::ranges::count(*earlier, name) > 0;
    checkOutput(pathOfEntry(folder, name).string(), isOwn ? kAnyFile : kNewFile, inputs);
  }
}

std::vector<std::string> writeSite(const Site& site, const std::string& folder) {
  checkSiteFolder(site, folder);
  const std::vector<std::string> earlier = earlierSiteIn(folder).value_or(std::vector<std::string>());
  FileBatch batch;
  const auto add = [&](const fs::path& path, std::string_view contents) {
    batch.makeFolder(path.parent_path().string());
    batch.add(path.string(), contents, kAnyFile);
  };
  for (const fs::path& file : filesOf(site)) add(folder / file, required(readFile((site.application / file).string())));

  std::vector<std::string> names = namesOf(site);
  Json index{{kIndexKey, 1}, {"desktop", site.desktopAddress}, {"entries", Json::array()}};
  for (size_t i = 0; i < names.size(); ++i) {
    add(pathOfEntry(folder, names[i]), savedJson(site.entries[i].scene));
    index["entries"].push_back(entryJson(site.entries[i], names[i]));
  }
  add(fs::path(folder) / kIndex, index.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  batch.commit();

  // What the author has withdrawn must not stay public.
  for (const std::string& name : earlier) {
    std::error_code ignored;
    const fs::path path = pathOfEntry(folder, name);
    const auto isInput = [&](const SiteEntry& entry) { return fs::equivalent(entry.path, path, ignored); };
    if (std::ranges::count(names, name) == 0 && std::ranges::none_of(site.entries, isInput)) fs::remove(path, ignored);
  }
  return names;
}

}  // namespace pitchlab
