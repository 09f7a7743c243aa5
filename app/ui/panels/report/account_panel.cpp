#include <algorithm>
#include <filesystem>

#include "app/ui/panels/report/fix_diff.hpp"
#include "app/ui/panels/report/report_panels.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "app/view/launch/thread_hover.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr float kCardPadding = 7;

Colour colourOf(Tone tone) {
  if (tone == Tone::Alarm) return theme().alarm;
  return tone == Tone::Aside ? theme().muted : theme().ink;
}

// The height that the account would take in letters of that size.
float heightAt(const Subject& subject, float size, float width) {
  const FontScope font(Font::Sans, size);
  float height = 0;
  for (const Remark& remark : subject.account) {
    const float room = width - (remark.finding ? 2 * kCardPadding + 4 : 0);
    height += ImGui::CalcTextSize(brokenAtSpaces(remark.text, room - 2).c_str(), nullptr, false, room).y +
              ImGui::GetStyle().ItemSpacing.y;
    if (!remark.finding) continue;
    height += kCardPadding + size + 10;
    const std::optional<Change>& fix = subject.diagnosis->findings[*remark.finding].fix;
    for (const LineEdit& edit : fix ? std::span(fix->edits) : std::span<const LineEdit>())
      height += kTextSize * static_cast<float>(edit.removed + std::ssize(edit.lines));
  }
  return height;
}

// A fix goes into the program's file where it can, and else into the scene.
Control fixControl(const Finding& finding, const Change& fix, const Scene& scene, bool editsFiles, float room) {
  Control control{"fix/" + std::string(nameOf(finding.kind)), fix.label, tr("account.fix_help", fix.label)};
  if (scene.recording) control.tip = tr("editing.fix_in_scene", fix.label);
  if (editsFiles && !fix.edits.empty()) {
    const std::string name =
        excerpt(std::filesystem::path(scene.recording->fileOf(fix.edits.front().at).name).filename().string());
    control.label = tr("editing.apply", name);
    control.tip = tr("editing.apply_help", fix.label);
  }
  // The message above and the tooltip say what a long fix does.
  if (buttonWidth(control) > room) control.label = tr("account.fix");
  return control;
}

const char* headingKey(MistakeState mistake) {
  if (mistake == MistakeState::NotTried) return "account.heading";
  return mistake == MistakeState::ShowsMistake ? "trial.heading_mistake" : "trial.heading_right";
}

// A finding's message and its fix, on a card in its severity's colour. Hovering lights it in the picture. Gives
// whether the fix is asked for.
bool findingCard(const Subject& subject, const Finding& finding, AccountPanel::Fixing fixing, View& view) {
  const bool editsFiles = fixing == AccountPanel::Fixing::Files;
  const Scene& scene = subject.request.scene;
  bool isAsked = false;
  const auto level = static_cast<size_t>(finding.severity);
  const Colour ink = std::array{theme().alarm, theme().caution, theme().muted}.at(level);
  const Colour fill = std::array{theme().alarmFill, theme().cautionFill, theme().panel}.at(level);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = freeWidth();
  const float room = width - 2 * kCardPadding - 4;
  // The card's height is known only after its text, so the card is drawn later, on a channel behind that.
  list.ChannelsSplit(2);
  list.ChannelsSetCurrent(1);
  ImGui::SetCursorScreenPos(corner + ImVec2(kCardPadding + 4, 4));
  ImGui::BeginGroup();
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 3);
  wrappedText(finding.message, theme().ink, room);
  {
    const FontScope font(Font::Sans, kSmallTextSize);
    const StyleScope padding(ImGuiStyleVar_FramePadding, 3);
    float used = 0;
    // The kernels of a saved recording cannot be changed.
    const bool hasButton = finding.fix && (!scene.recording || editsFiles || !finding.fix->splices.empty());
    if (finding.fix && !finding.fix->edits.empty() && fixing != AccountPanel::Fixing::EditedSteps)
      drawDiff(scene, finding.fix->edits, room);
    if (finding.fix && hasButton) {
      const Control control = fixControl(finding, *finding.fix, scene, editsFiles, room);
      used = buttonWidth(control);
      isAsked = button(control, true, used);
    }
    const std::string label = severityText(finding.severity) + " · " + std::string(nameOf(finding.kind));
    if (used + ImGui::CalcTextSize(label.c_str()).x < room) {
      if (hasButton) ImGui::SameLine(0, 0);
      labelText(label, {Font::Sans, 13, ink, hasButton ? Align::Right : Align::Left}, room - used);
    }
  }
  ImGui::PopStyleVar();
  ImGui::EndGroup();
  const ImVec2 end{corner.x + width, ImGui::GetItemRectMax().y + 4};
  list.ChannelsSetCurrent(0);
  list.AddRectFilled(corner, end, packed(fill), 5);
  list.AddRectFilled(corner, {corner.x + 3, end.y}, packed(ink), 1.5F);
  list.ChannelsMerge();
  if (ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(corner, end) && finding.step == subject.request.step) {
    view.litFinding = &finding - subject.findings().data();
  }
  ImGui::SetCursorScreenPos({corner.x, end.y});
  ImGui::Dummy({0, 0});
  return isAsked;
}

// In the colours of the frames around the cells.
void drawPick(const PickAccount& pick) {
  const FontScope font(Font::Sans, kSmallTextSize);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 2);
  for (const auto& [text, colour] : {std::pair(pick.who, theme().ink),
                                     {pick.read, theme().good},
                                     {pick.written, theme().written},
                                     {pick.remark, theme().muted}}) {
    if (!text.empty()) wrappedText(text, colour);
  }
  ImGui::PopStyleVar();
  ImGui::Spacing();
}

}  // namespace

AccountPanel::Requests AccountPanel::drawMistakeControls(const std::shared_ptr<const Snapshot>& open) {
  const FontScope font(Font::Sans, kSmallTextSize);
  const bool isTrying = open->mistake != MistakeState::NotTried;
  std::vector<Control> links{"trial.menu"};
  if (isTrying)
    links = {open->mistake == MistakeState::ShowsMistake ? "trial.show_right" : "trial.show_mistake", "trial.end"};
  alignLinksRight(links);
  const bool isPressed = linkButton(links[0]);
  Requests requests;
  if (isTrying) {
    requests.togglesMistake = isPressed || shortcut(ImGuiKey_C);
    ImGui::SameLine(0, kLinkGap);
    requests.endsMistake = linkButton(links[1]);
    return requests;
  }
  if (!beginMenuAfter(isPressed, links[0])) return requests;
  if (mistakesOf_.lock() != open) {
    mistakesOf_ = open;
    mistakes_ = open->hasSteps() ? mistakesFor(open->scene, open->plan, open->step) : std::vector<Mistake>();
  }
  if (mistakes_.empty()) plainText(tr("trial.none"), theme().muted);
  for (const Mistake& mistake : mistakes_) {
    if (listItem(mistake.key, false)) requests.mistakeToTry = mistake;
  }
  ImGui::EndPopup();
  return requests;
}

AccountPanel::Requests AccountPanel::draw(const std::shared_ptr<const Snapshot>& open, const Subject& subject,
                                          View& view, bool needsHeading, Fixing fixing) {
  if (needsHeading) heading(tr(headingKey(open->mistake)));
  Requests requests;
  if (subject.launch() == nullptr || open->mistake != MistakeState::NotTried) requests = drawMistakeControls(open);
  // Each step has its own place to scroll from.
  ImGui::PushID(static_cast<int>(subject.request.step));
  const DrawingScope id(ImGui::PopID);
  const Child child("account");
  if (const auto pick = accountOfPick(subject, view.threads)) drawPick(*pick);
  const ImVec2 room = ImGui::GetWindowSize() - ImVec2(0, ImGui::GetCursorPosY());
  // The largest letters in which all of it fits.
  float size = 17;
  while (size > kSmallTextSize && heightAt(subject, size, room.x) > room.y) --size;
  std::vector<Remark> remarks = subject.account;
  // If the pane must scroll, a fix's button should not be what is out of sight.
  if (heightAt(subject, size, room.x) > room.y)
    std::ranges::stable_partition(remarks, [](const Remark& each) { return each.finding || each.tone == Tone::Alarm; });
  const FontScope font(Font::Sans, size);
  for (const Remark& remark : remarks) {
    if (remark.finding) {
      const Finding& finding = subject.diagnosis->findings[*remark.finding];
      if (findingCard(subject, finding, fixing, view) && open->isShownBy(subject)) requests.fix = finding.fix;
    } else {
      wrappedText(remark.text, colourOf(remark.tone));
    }
  }
  return requests;
}

}  // namespace pitchlab
