#include "app/ui/panels/lesson/choice_buttons.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "core/base/matching.hpp"
#include "core/edit/launch_edits.hpp"

namespace pitchlab {
namespace {

// The lines that go, and those that come.
std::string changesOf(const std::vector<std::string>& before, const std::vector<std::string>& after) {
  const std::vector<std::string_view> old = linesOf(before);
  const std::vector<std::string_view> now = linesOf(after);
  const std::vector<int> places = matchItems(old, now);
  std::vector<std::string> lines;
  std::vector<bool> isKept(now.size());
  for (size_t line = 0; line < old.size(); ++line) {
    const auto place = static_cast<size_t>(places[line]);
    if (places[line] != kNoMatch) {
      isKept[place] = true;
    } else {
      lines.push_back("−  " + withoutControlCharacters(trimmed(old[line])));
    }
  }
  for (size_t line = 0; line < now.size(); ++line) {
    if (!isKept[line]) lines.push_back("+  " + withoutControlCharacters(trimmed(now[line])));
  }
  return joined(lines, "\n");
}

}  // namespace

void choiceButtons(SceneEditor& editor, const Scene& open, const Challenge& challenge) {
  const std::vector<std::vector<std::string>> choices = challenge.choices();
  for (size_t index = 0; index < choices.size(); ++index) {
    const std::vector<std::string>& source = choices[index];
    const std::string letter(1, static_cast<char>('A' + index));
    const Control control{"lesson.choice/" + letter, letter, changesOf(challenge.start.source, source)};
    if (!buttonAfter(index == 0 ? 18 : 4, control, open.source == source, 30)) continue;
    editor.report(editor.tryCompilingEdit([source](const Snapshot& shown, Compiler& compiler) -> Result<Scene> {
      const SourceChange change = withSource(shown.scene, shown.plan, source, compiler);
      if (change.scene) return *change.scene;
      return Failure{Compiled{nullptr, change.errors}.summary()};
    }));
  }
}

}  // namespace pitchlab
