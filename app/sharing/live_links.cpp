#include "app/sharing/live_links.hpp"
#include "app/sharing/carried_kernels.hpp"
#include "app/sharing/link.hpp"
#include "core/formats/scene_saving.hpp"
#include "core/scene/scene_file.hpp"

namespace pitchlab {

void addLiveLinks(Chapter& chapter, std::string_view site, const Backends& backends) {
  required(addressOf(site, ""));
  // The figures are of the lesson's scene, and not of its pages.
  Scene scene = chapter.scene;
  std::erase_if(scene.unknown, [](const UnknownField& field) { return field.key == kLessonField; });
  scene = forPublishing(std::move(scene), backends);
  Link link{.scene = packedScene(scene).value_or("")};
  for (const FigureSpec& figure : chapter.figures) {
    link.view = figure;
    copyLook(FigureSpec(), *link.view);
    const auto fragment = link.scene.empty() ? std::nullopt : fragmentOf(link);
    if (!fragment) {
      chapter.links.clear();
      chapter.download = savedJson(scene);
      return;
    }
    chapter.links.push_back(required(addressOf(site, *fragment)));
  }
}

}  // namespace pitchlab
