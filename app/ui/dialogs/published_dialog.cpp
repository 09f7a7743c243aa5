#include "app/ui/dialogs/published_dialog.hpp"
#include "app/ui/widgets/dialog.hpp"
#include "core/base/language.hpp"
#include "core/base/text.hpp"

namespace pitchlab {

void showPublished(const BrowserPage& page) {
  const auto draw = [&page] {
    const Published* chosen = nullptr;
    {
      const float rows = static_cast<float>(std::min<size_t>(page.published.size(), 12));
      const Child child("published", {0, rows * ImGui::GetFrameHeight()}, ImGuiChildFlags_NavFlattened);
      for (const Published& each : page.published) {
        const std::string title = withoutControlCharacters(each.titles.at(static_cast<size_t>(language())));
        if (listItem({"site/" + each.name, title, tr("site.entry_tip")}, false)) chosen = &each;
      }
    }
    if (chosen != nullptr) page.visit("#open=" + chosen->name, false);
    return cancelButton("course.close") || chosen != nullptr;
  };
  showDialog({tr("site.heading"), draw});
}

}  // namespace pitchlab
