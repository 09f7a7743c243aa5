#include "app/platform/web/page.hpp"
#include <filesystem>
#include "app/platform/web/description.hpp"
#include "app/platform/web/host.hpp"
#include "app/platform/web/input.hpp"
#include "app/platform/web/system/font_parts.hpp"
#include "app/platform/web/web_backends.hpp"
#include "app/ui/shell/top_bar.hpp"
#include "app/ui/widgets/dialog.hpp"
#include "app/ui/widgets/fonts.hpp"
#include "core/base/files.hpp"
#include "core/base/limits.hpp"

namespace pitchlab {
namespace {

namespace fs = std::filesystem;

BrowserPage pageIn(const Json& start) {
  BrowserPage page{start.at("address"), start.at("site").at("desktop"), {}, start.at("isCompact"), {}, {}};
  for (const Json& entry : start.at("site").at("entries"))
    page.published.push_back({entry.at("name"), entry.at("titles")});
  page.visit = [](const std::string& address, bool inNewTab) {
    tellPage({{"type", "visit"}, {"address", address}, {"inNewTab", inNewTab}});
  };
  return page;
}

// A frame in another page remembers nothing.
WindowOptions optionsIn(const Json& start) {
  WindowOptions options{"", webBackends()};
  if (start.at("isCompact")) return options;
  options.settings = Page::kSettings;
  options.autosave = Page::kUnsaved;
  options.resumedFolders = start.at("resumedFolders");
  return options;
}

Result<Done> copyImage(const std::string& png) {
  constexpr const char* kPath = "/tmp/figure.png";
  auto written = writeFileAtomically(kPath, png, kAnyFile);
  if (written) tellPage({{"type", "copyImage"}, {"path", kPath}});
  return written;
}

}  // namespace

Page::Page(const Json& start) : page_(pageIn(start)), application_(optionsIn(start), platform()) {
  page_.pickFile = [this](const FileQuestion& question, auto use) {
    usePicked_ = std::move(use);
    tellPage({{"type", "pick"}, {"extensions", question.extensions}});
  };
  connectInput();
}

Platform Page::platform() {
  return {nullptr, copyImage, nullptr, [] { tellPage({{"type", "wake"}}); }, &page_};
}

// The page has put it in the current folder, unless it is too large.
void Page::takeFile(const Json& event) {
  Workbench& workbench = application_.workbench();
  const std::string name = event.at("name");
  if (!event.at("fits"))
    return workbench.workspace().notify(
        {tr("notice.not_opened", withoutControlCharacters(name), tr("limit.file", limits::kSceneFile.count >> 20))});
  downloads_.noteKnown(name);
  if (event.at("isPicked") && usePicked_) {
    std::exchange(usePicked_, nullptr)(name);
  } else {
    workbench.openFile(name);
  }
  if (extensionOf(name) != ".json") fs::remove(name);
}

void Page::take(const Json& event) {
  Workbench& workbench = application_.workbench();
  const Json& type = event.at("type");
  if (type == "size") {
    screen_ = {event.at("width"), event.at("height"), event.at("ratio")};
  } else if (type == "file") {
    takeFile(event);
  } else if (type == "expectVisit") {
    history_.expectVisit();
  } else if (type == "visit") {
    history_.visit(event);
  } else if (type == "font") {
    noteFontPart(event.at("name").get<std::string>(), event.at("hasArrived"));
    if (!event.at("hasArrived")) workbench.workspace().notify({tr("web.no_font")});
    loadFonts();
  } else if (type == "online") {
    forgetFontFailures();
    loadFonts();
  } else if (type == "leftFullScreen") {
    workbench.classroom().isPresenting = false;
  } else if (type == "notice") {
    workbench.workspace().notify({event.at("text")});
  } else if (type == "describe") {
    isAskedToDescribe_ = true;
  }
}

void Page::drawFrame(const Json& events) {
  for (const Json& event : events) {
    if (!takeInput(event, pageScale())) take(event);
  }
  application_.workbench().autosave().holdsOffers = !history_.hasArrived();
  application_.drawFrame(screen_);
  scrollByTouch();
  downloads_.handOver();
  const bool needsAnother = history_.catchUp();
  tellOfFrame(needsAnother || !events.empty());
  if (needsAnother || !std::exchange(isAskedToDescribe_, false)) return;
  Json description = descriptionOf(application_, pageScale());
  if (!history_.hasArrived()) description["isSettled"] = false;
  tellPage(description);
}

void Page::tellOfFrame(bool needsAnother) {
  Workbench& workbench = application_.workbench();
  const std::optional<double> pause = needsAnother ? 0 : application_.pause();
  const std::string document = documentTitle(workbench.workspace());
  const bool hasUnsavedLesson = workbench.classroom().authoring.unsavedLesson() != nullptr;
  const auto needsSaving = [&](Tab tab) { return workbench.workspace().in(tab).needsSaving(); };
  tellPage({{"type", "frame"},
            {"pause", pause ? Json(*pause) : Json()},
            {"isReady", (history_.hasArrived() || hasDialog()) && !isFontOnItsWay()},
            {"title", document.empty() ? "Pitchlab" : tr("window.title", document)},
            {"language", codeOf(language())},
            {"cursor", cursorName()},
            {"typing", typingPlace(pageScale())},
            {"isPresenting", workbench.classroom().isPresenting},
            {"smallest", {application_.smallest().x, application_.smallest().y}},
            {"largestFile", limits::kSceneFile.count},
            {"hasUnsavedWork", hasUnsavedLesson || std::ranges::any_of(kTabs, needsSaving)},
            {"wouldLoseWork", !workbench.autosave().isIdle()}});
}

}  // namespace pitchlab
