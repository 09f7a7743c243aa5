#include "app/ui/shell/link_maker.hpp"
#include <filesystem>
#include "app/figure/local_title.hpp"
#include "app/lesson/course.hpp"
#include "app/sharing/carried_kernels.hpp"
#include "app/ui/shell/shown_view.hpp"
#include "app/ui/widgets/dialog.hpp"
#include "core/base/limits.hpp"
#include "core/formats/scene_saving.hpp"

namespace pitchlab {

Link LinkMaker::linkWithoutScene() const {
  Link link;
  if (const LessonPlayer* player = classroom_.player()) {
    if (isShippedLesson(player->id())) link.lesson = player->id();
    if (player->id().starts_with(kPublishedFolder))
      link.published = std::filesystem::path(player->id()).stem().string();
    link.page = player->index();
    return link;
  }
  // A hover belongs to the moment, and not to the view.
  View view = workspace_.view();
  view.pointer.reset();
  const bool isCurrent = subject_ && workspace_.isShownBy(*subject_);
  link.view = isCurrent ? figureOnShow(*subject_, view, canvas_) : FigureSpec();
  link.view->step = workspace_.snapshot()->step;
  // A table to compare with is the user's own file, and may be large.
  if (link.view->expectation && link.view->expectation->table) link.view->expectation.reset();
  return link;
}

// A lesson's page says what its scene is, until the learner changes that.
bool LinkMaker::needsScene(const Link& link) const {
  return link.isEmpty() || workspace_.document().scene() != classroom_.player()->sceneOfPage();
}

LinkMaker::Place LinkMaker::place() {
  Link link = linkWithoutScene();
  const LessonPlayer* player = classroom_.player();
  const bool isOwnLesson = player != nullptr && link.isEmpty() && player->id() != Authoring::kDraftId;
  Place now{"", !isOwnLesson, isOwnLesson ? player->id() : workspace_.document().path()};
  if (!link.isEmpty()) now.file.clear();
  if (needsScene(link)) {
    const auto open = workspace_.snapshot();
    if (packedOf_ != open && (!packedOf_ || packedOf_->scene != open->scene)) {
      Scene scene = open->scene;
      // The lesson has them.
      if (player != nullptr && player->id() != Authoring::kDraftId) scene.kernels = {};
      packed_ = packedScene(scene);
    }
    packedOf_ = open;
    link.scene = packed_.value_or("");
    if (auto withScene = packed_ ? fragmentOf(link) : std::nullopt) {
      now.fragment = std::move(*withScene);
      return now;
    }
    now.isWhole = false;
    link.scene.clear();
  }
  now.fragment = fragmentOf(link).value_or("");
  return now;
}

void LinkMaker::copy(bool asFrame) {
  Link link = linkWithoutScene();
  link.isCompact = asFrame;
  Scene scene = workspace_.document().scene();
  const bool hasScene = needsScene(link);
  // The site does not have this lesson, so the link brings it along.
  if (link.isEmpty() && classroom_.player() != nullptr) scene = files_.beforeSaving(scene);
  const BrowserPage* page = files_.page();
  const std::string site = page != nullptr ? page->address : settings_.site;
  const char* notice = asFrame ? "link.copied_frame" : "link.copied";
  worker_.start([=, backends = workspace_.compiling.backends()](const std::stop_token& stop) mutable {
    if (hasScene) {
      if (!link.isEmpty()) scene.kernels = {};
      scene = forPublishing(std::move(scene), backends, stop);
      link.scene = packedScene(scene).value_or("");
    }
    const auto fragment = hasScene && link.scene.empty() ? std::nullopt : fragmentOf(link);
    if (!fragment) return Made{"", "", scene};
    const std::string address = required(addressOf(site, *fragment));
    const std::string warning = site == kLocalSite ? tr("link.is_local") : "";
    return Made{asFrame ? frameHtml(address, localTitleOf(scene)) : address,
                sentences({tr(notice, excerpt(site)), page != nullptr ? "" : warning}),
                {}};
  });
  workspace_.notify({tr("link.under_way"), false});
}

void LinkMaker::offerFile(const Scene& scene) {
  const auto save = [this, scene](const std::string& path) {
    auto saved = saveScene(scene, path);
    if (saved) workspace_.notify({tr("notice.saved", withoutControlCharacters(path)), false});
    return saved;
  };
  const auto ask = [this, save] { files_.dialog.open({tr("dialog.save_title"), "scene.json", {".json"}}, save); };
  showQuestion(tr("link.too_long_title"), tr("link.offer_file", int64_t{limits::kLink}),
               {{"link.save_file", ask}, {"dialog.cancel"}}, 120);
}

void LinkMaker::drawItems() {
  if (listItem("link.copy", false)) copy(false);
  if (listItem("link.copy_frame", false)) copy(true);
}

void LinkMaker::catchUp() {
  if (shortcut(ImGuiMod_Ctrl | ImGuiKey_K)) copy(false);
  const auto made = worker_.take();
  if (!made) return;
  workspace_.notice.reset();
  if (!*made) return workspace_.notify({tr("link.not_made", made->error())});
  if ((*made)->text.empty()) return offerFile((*made)->scene);
  ImGui::SetClipboardText((*made)->text.c_str());
  workspace_.notify({(*made)->notice, false});
}

}  // namespace pitchlab
