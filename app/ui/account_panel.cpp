#include "app/ui/report_panels.hpp"
#include "app/ui/widgets.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

Colour colourOf(Tone tone) {
  if (tone == Tone::Alarm) return theme().alarm;
  return tone == Tone::Aside ? theme().muted : theme().ink;
}

float heightAt(const std::vector<Remark>& remarks, float size, float width) {
  const FontScope font(Font::Sans, size);
  float height = 0;
  for (const Remark& remark : remarks)
    height += ImGui::CalcTextSize(brokenAtSpaces(remark.text, width - 2).c_str(), nullptr, false, width).y +
              ImGui::GetStyle().ItemSpacing.y;
  return height;
}

}  // namespace

void accountPanel(const Subject& subject) {
  heading(tr("account.heading"));
  ImGui::BeginChild("account");
  const ImVec2 room = ImGui::GetWindowSize();
  float size = 17;
  while (size > kSmallTextSize && heightAt(subject.account, size, room.x) > room.y) --size;
  {
    const FontScope font(Font::Sans, size);
    for (const Remark& remark : subject.account) wrappedText(remark.text, colourOf(remark.tone));
  }
  ImGui::EndChild();
}

}  // namespace pitchlab
