// The two functions that the page calls, beside pitchlabTask() in system/tasks.cpp.
#include <emscripten.h>
#include <emscripten/html5_webgl.h>

#include <cstdlib>
#include <filesystem>

#include "app/platform/web/host.hpp"
#include "app/platform/web/page.hpp"
#include "app/platform/web/system/tasks.hpp"
#include "core/base/free_memory.hpp"
#include "core/base/language.hpp"

namespace pitchlab {
namespace {

namespace fs = std::filesystem;

// Never destroyed: a page just goes.
Page* page = nullptr;

bool startWebGl() {
  EmscriptenWebGLContextAttributes attributes;
  emscripten_webgl_init_context_attributes(&attributes);
  attributes.majorVersion = 2;
  attributes.alpha = attributes.depth = attributes.antialias = false;
  const EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context = emscripten_webgl_create_context("#window", &attributes);
  return context != 0 && emscripten_webgl_make_context_current(context) == EMSCRIPTEN_RESULT_SUCCESS;
}

// The browser's copies of scenes are kept for as long as a menu leads to them.
void tidyFiles(const std::string& settingsPath) {
  const Settings before = loadSettings(settingsPath);
  Settings settings = before;
  std::erase_if(settings.recentFiles, [](const std::string& path) { return !fs::exists(path); });
  if (settings != before) std::ignore = saveSettings(settings, before, settingsPath);
  std::vector<std::string> wanted = settings.playlist.value_or(std::vector<std::string>());
  wanted.insert(wanted.end(), settings.recentFiles.begin(), settings.recentFiles.end());
  for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(fs::current_path()), {})) {
    if (std::ranges::none_of(wanted, [&](const std::string& path) { return fs::absolute(path) == file; }))
      fs::remove(file);
  }
}

void start(const Json& event) {
  setUsualLanguage(languageOfLocale(event.at("language").get<std::string>()));
  if (!startWebGl()) throw std::runtime_error(tr("page.no_webgl"));
  fs::current_path("/files");
  tidyFiles(std::string(Page::kSettings));
  page = new Page(event);
}

// The page shows why, and offers the work that it has kept.
void giveUp(const std::exception& error) { tellPage({{"type", "failed"}, {"cause", messageOf(error)}}); }

}  // namespace

extern "C" EMSCRIPTEN_KEEPALIVE void pitchlabFrame() try {
  const std::unique_ptr<char, decltype(&std::free)> text(pitchlabTakeEvents(), std::free);
  const Json events = Json::parse(text.get());
  if (page == nullptr) start(events.at(0));
  page->drawFrame(events);
} catch (const std::exception& error) {
  giveUp(error);
}

// Gives the milliseconds until there is more work in the background, or -1 if there is none.
extern "C" EMSCRIPTEN_KEEPALIVE int pitchlabWork() try {
  const auto next = giveTurns();
  return next ? static_cast<int>(next->count()) : -1;
} catch (const std::exception& error) {
  giveUp(error);
  return -1;
}

}  // namespace pitchlab
