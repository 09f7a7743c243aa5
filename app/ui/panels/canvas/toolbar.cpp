#include <set>

#include "app/ui/panels/canvas/canvas.hpp"
#include "app/ui/widgets/form.hpp"
#include "app/view/traffic/traffic_board.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/edit/patterns.hpp"
#include "core/engine/memory/drawing_layout.hpp"

namespace pitchlab {
namespace {

constexpr std::array kTools{
    std::tuple(Tool::Select, "tool.select", ImGuiKey_V), std::tuple(Tool::Brush, "tool.brush", ImGuiKey_B),
    std::tuple(Tool::Line, "tool.line", ImGuiKey_L),     std::tuple(Tool::Rectangle, "tool.rectangle", ImGuiKey_R),
    std::tuple(Tool::Fill, "tool.fill", ImGuiKey_F),     std::tuple(Tool::Type, "tool.type", ImGuiKey_T)};

constexpr std::array<std::pair<Pattern, const char*>, 5> kPatterns{{{Pattern::Index, "pattern.index"},
                                                                    {Pattern::Gradient, "pattern.gradient"},
                                                                    {Pattern::Checker, "pattern.checker"},
                                                                    {Pattern::Letter, "pattern.letter"},
                                                                    {Pattern::Zeros, "pattern.zeros"}}};

void patternMenu(SceneEditor& editor, const Snapshot& open, const Subject* subject) {
  const bool isPressed = buttonIf(subject != nullptr && subject->panes.front().buffer, "pattern.menu");
  if (!beginMenuAfter(isPressed, "pattern.menu")) return;
  for (const auto& [pattern, key] : kPatterns) {
    if (!listItem(key, false) || subject == nullptr || !open.isShownBy(*subject)) continue;
    editor.edit(applyPattern(subject->request.scene, subject->plan(), subject->panes.front().matrix(), pattern));
  }
  ImGui::EndPopup();
}

// An empty text leaves the width to Pitchlab again.
Result<Scene> withWidth(Scene scene, const Buffer& buffer, const std::string& text) {
  scene.widths.erase(buffer.name);
  if (text.empty()) return scene;
  const int64_t cells = buffer.size / buffer.type.size();
  const int64_t width = parseInteger(text).value_or(0);
  if (width < 1 || width > cells) return Failure{tr("view.bad_width", cells)};
  scene.widths[buffer.name] = width;
  return scene;
}

// One for each buffer on show whose rows are a guess.
void widthRows(SceneEditor& editor, const Snapshot& open, const Subject& subject, View& view) {
  constexpr float kFieldWidth = 80;
  std::set<BufferId> listed;
  for (const Pane& pane : subject.panes) {
    if (!pane.buffer || !hasGuessedRows(subject.plan(), *pane.buffer) || !listed.insert(*pane.buffer).second) continue;
    if (listed.size() == 1) ImGui::Separator();
    const Buffer& buffer = subject.plan().buffers[*pane.buffer];
    const Control control{"width/" + buffer.name, tr("view.width", excerpt(buffer.name)), tr("view.width.tip")};
    rowLabel(control.label, 150);
    formField(editor, control, std::to_string(pane.layout.rowBytes / pane.type.size()), kFieldWidth, Accept::WhenDone,
              [&](const std::string& text) {
                const auto scene = withWidth(open.scene, buffer, text);
                if (scene) view.cameras = {};
                return editor.tryEdit(scene);
              });
  }
}

// The fields show the range in force, so that changing one end keeps the other.
void colourRangeRows(SceneEditor& editor, const Subject& subject, std::optional<ValueRange>& chosen) {
  constexpr float kFieldWidth = 74;
  const ValueRange shown = chosen.value_or(subject.panes.back().range);
  const auto textOf = [&](double end) { return chosen ? exactText(end) : roundedText(end, 6); };
  const std::array texts{textOf(shown.low), textOf(shown.high)};
  ImGui::Separator();
  for (size_t end = 0; end < texts.size(); ++end) {
    const Control control = end == 0 ? "range.low" : "range.high";
    if (end > 0) ImGui::SameLine();
    inlineLabel(control.label, theme().ink);
    formField(editor, {control.id, "", control.tip}, texts.at(end), kFieldWidth, Accept::WhenDone,
              [&](const std::string& text) {
                return catchInputError([&] {
                  chosen = text.empty()
                               ? std::nullopt
                               : std::optional(colourRangeOf(end == 0 ? text : texts[0], end == 0 ? texts[1] : text));
                  return Done{};
                });
              });
  }
  if (chosen && listItem("range.automatic", false)) chosen.reset();
}

// With too little room for a button each, even a tight one, they become a list.
void toolButtons(Tool& chosen, float room) {
  constexpr float kMostTaken = 12;
  float wanted = 0;
  for (const auto& [tool, name, key] : kTools) {
    wanted += buttonWidth(name) + 4;
    if (shortcut(key)) chosen = tool;
  }
  const float taken = std::ceil(std::max(wanted - 4 - room, 0.0F) / kTools.size());
  if (taken > kMostTaken) {
    const auto labels = labelsOf(kTools, [](const auto& each) { return tr(std::get<1>(each)); });
    const auto current = static_cast<size_t>(
        std::ranges::find(kTools, chosen, [](const auto& each) { return std::get<0>(each); }) - kTools.begin());
    const Control list{"tools", "", Control(std::get<1>(kTools.at(current))).tip};
    if (const auto index = dropdown(list, labels, current, std::clamp(room, 60.0F, 112.0F)))
      chosen = std::get<0>(kTools.at(*index));
    return;
  }
  for (const auto& [tool, name, key] : kTools) {
    if (tool != std::get<0>(kTools.front())) ImGui::SameLine(0, 4);
    if (button(name, chosen == tool, buttonWidth(name) - taken)) chosen = tool;
  }
}

bool isNarrowBar() { return ImGui::GetWindowWidth() < 860; }

// A first copy has it in the menu, and so has a bar that is full of tools. A comparison has a bar of its own.
bool hasCompareButton(const Snapshot& open, const Selection& selection) {
  return open.hasSteps() && !selection.expectation && (!canBePainted(open) || (open.plan.module && !isNarrowBar()));
}

// Gives whether a comparison was asked for.
bool viewMenu(SceneEditor& editor, const Snapshot& open, const Subject* subject, Selection& selection, View& view) {
  if (!beginMenu("view.menu")) return false;
  if (listItem("view.decimal", view.radix == Radix::Decimal)) view.radix = Radix::Decimal;
  if (listItem("view.hex", view.radix == Radix::Hex)) view.radix = Radix::Hex;
  ImGui::Separator();
  checkbox("view.fold", view.foldsPadding);
  if (subject != nullptr) widthRows(editor, open, *subject, view);
  if (subject != nullptr) colourRangeRows(editor, *subject, selection.colourRange);
  bool wantsComparison = false;
  if (open.hasSteps() && !hasCompareButton(open, selection)) {
    ImGui::Separator();
    wantsComparison = listItem("comparing.open", false);
  }
  ImGui::EndPopup();
  return wantsComparison;
}

}  // namespace

float widthOfViewControls(const Snapshot& open, const Selection& selection) {
  const FontScope font(Font::Sans, isNarrowBar() ? kSmallTextSize : kTextSize);
  float width = buttonWidth("view.menu") + kGap + buttonWidth("view.fit");
  if (open.isAt(Family::Copy)) width += buttonWidth("race.open") + kGap;
  if (open.isAt(Family::Launch)) width += buttonWidth("traffic.open") + kGap;
  return hasCompareButton(open, selection) ? width + buttonWidth("comparing.open") + kGap : width;
}

ToolbarRequest viewControls(SceneEditor& editor, const Snapshot& open, const Subject* subject, Selection& selection,
                            View& view) {
  alignRight(widthOfViewControls(open, selection));
  const FontScope font(Font::Sans, isNarrowBar() ? kSmallTextSize : kTextSize);
  ToolbarRequest request = ToolbarRequest::None;
  if (open.isAt(Family::Copy)) {
    const bool canRace = open.plan.steps[open.step].as<Transfer>() != nullptr;
    if (buttonIf(canRace, "race.open", false, 0, ImGuiMod_Ctrl | ImGuiKey_R)) request = ToolbarRequest::Race;
    ImGui::SameLine(0, kGap);
  }
  if (open.isAt(Family::Launch)) {
    if (buttonIf(subject != nullptr && trafficOnShow(*subject) != nullptr, "traffic.open")) view.traffic.isOpen = true;
    ImGui::SameLine(0, kGap);
  }
  if (hasCompareButton(open, selection)) {
    if (button("comparing.open")) request = ToolbarRequest::Compare;
    ImGui::SameLine(0, kGap);
  }
  if (viewMenu(editor, open, subject, selection, view)) request = ToolbarRequest::Compare;
  if (shortcut(ImGuiKey_H)) view.radix = view.radix == Radix::Hex ? Radix::Decimal : Radix::Hex;
  if (buttonAfter(kGap, "view.fit") || shortcut(ImGuiKey_0)) view.cameras.fill(view.threads.inside.camera = {});
  return request;
}

void paintTools(SceneEditor& editor, const Snapshot& open, const Subject* subject, Toolbox& toolbox, float room) {
  const FontScope font(Font::Sans, isNarrowBar() ? kSmallTextSize : kTextSize);
  const float fieldWidth = std::clamp(ImGui::CalcTextSize(toolbox.value.c_str()).x * 1.3F + 20, 48.0F, 130.0F);
  const float labelWidth = ImGui::CalcTextSize(tr("tool.value").c_str()).x;
  toolButtons(toolbox.tool, room - labelWidth - fieldWidth - buttonWidth("pattern.menu") - 30);
  ImGui::SameLine(0, 12);
  inlineLabel(tr("tool.value"));
  plainField("tool.value", toolbox.value, fieldWidth);
  ImGui::SameLine(0, 10);
  patternMenu(editor, open, subject);
}

}  // namespace pitchlab
