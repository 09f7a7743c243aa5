#include "app/platform/web/history.hpp"
#include "app/platform/web/host.hpp"
#include "app/ui/widgets/dialog.hpp"

namespace pitchlab {

void History::open(const Json& event) {
  LinkOpener& opener = workbench_.linkOpener();
  const Json& place = event.at("place");
  // The address may stay as it is, if the user keeps the open scene.
  told_ = {};
  if (place.is_null()) return workbench_.workspace().report(opener.open(event.at("fragment").get<std::string>()));
  const Tab tab = kTabs.at(place.at("tab").get<size_t>() % kTabs.size());
  workbench_.workspace().report(
      opener.resume(place.at("fragment").get<std::string>(), tab, place.at("file"), event.at("keepsWork")));
}

bool History::catchUp() {
  if (visit_ && workbench_.autosave().hasLooked() && !hasDialog()) {
    const Json event = std::move(*visit_);
    visit_.reset();
    open(event);
    return true;
  }
  const bool isInFlux = ImGui::IsAnyMouseDown() || workbench_.isPlaying() || hasDialog();
  if (!hasArrived() || !workbench_.linkOpener().isIdle() || isInFlux) return false;
  Workspace& workspace = workbench_.workspace();
  const LinkMaker::Place now = workbench_.linkMaker().place();
  // Back leads to the scene, the tab or the lesson's page before, and not through every edit.
  Json entry{workspace.openings(), workspace.tab()};
  if (const LessonPlayer* player = workbench_.classroom().player()) entry.push_back({player->id(), player->index()});
  const Json place{{"fragment", now.fragment}, {"tab", workspace.tab()}, {"file", now.file}};
  Json message{{"type", "place"},
               {"place", place},
               {"isWhole", now.isWhole},
               {"entry", entry.dump(-1, ' ', false, Json::error_handler_t::replace)}};
  if (message != told_) tellPage(told_ = std::move(message));
  return false;
}

}  // namespace pitchlab
