// The field of one line that forms are made of.
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

#include "app/ui/widgets/painter.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

// Empty unless the field still holds a text that was refused.
std::optional<WidgetMemory::RefusedText> refusedTextOf(const Control& control, const std::string& current) {
  auto& refused = widgetMemory().refused;
  const auto found = refused.find(control.id);
  if (found == refused.end()) return std::nullopt;
  if (!found->second.value) found->second.value = current;
  if (found->second.value == current) return found->second;
  refused.erase(found);
  return std::nullopt;
}

void drawTextInput(const Control& control, std::string& text, float width, bool isRefused) {
  // Long expressions get smaller letters, in a field of the same height.
  const double natural = std::max(textWidth(text, {Font::Mono, 15, {}}), 1.0);
  const auto size = static_cast<float>(std::clamp(std::floor(15 * (width - 14) / natural), 12.0, 15.0));
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {6, (ImGui::GetFrameHeight() - size) / 2});
  const FontScope font(Font::Mono, size);
  ImGui::PushStyleColor(ImGuiCol_Border, packed(isRefused ? theme().alarm : theme().rule));
  if (isRefused) ImGui::PushStyleColor(ImGuiCol_FrameBg, packed(theme().alarmFill));
  ImGui::SetNextItemWidth(width);
  ImGui::InputText(("##" + control.id).c_str(), &text, ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PopStyleColor(isRefused ? 2 : 1);
  ImGui::PopStyleVar();
}

}  // namespace

std::optional<FieldRefusal> textField(const Control& control, const std::string& current, float width, Accept when,
                                      const AcceptText& accept) {
  WidgetMemory& memory = widgetMemory();
  const auto kept = refusedTextOf(control, current);
  const bool wasTyping = memory.typingIn == control.id;
  const bool wasRefused = wasTyping ? !memory.refusal.empty() : kept.has_value();
  const std::string shown = kept ? kept->text : current;
  std::string text = shown;
  drawTextInput(control, text, width > 0 ? width : freeWidth(), wasRefused);
  const bool isDone = ImGui::IsItemDeactivatedAfterEdit();
  const bool isActive = ImGui::IsItemActive();
  finishControl(kept ? Control(control.id, control.label, tr("field.refused", kept->reason, excerpt(current)))
                     : control);

  const auto offer = [&] {
    const auto result = accept(std::string(trimmed(text)));
    return result ? std::string() : result.error();
  };
  // While the field is being typed in, each new text is offered, and a refusal lasts until the next.
  if (isActive) {
    if (!wasTyping) {
      memory.typingIn = control.id;
      memory.typed = shown;
      memory.refusal = kept ? kept->reason : "";
    }
    if (std::exchange(memory.typed, text) != text) memory.refusal = when == Accept::WhileTyping ? offer() : "";
    return memory.refusal.empty() ? std::nullopt : std::optional(FieldRefusal{memory.refusal, false});
  }

  // On leaving the field, its text is offered unless that very text has been accepted already.
  const bool wasOffered = when == Accept::WhileTyping && wasTyping && memory.typed == text && !wasRefused;
  const bool isDropped = kept && wasTyping && ImGui::IsKeyPressed(ImGuiKey_Escape);
  if (wasTyping) memory.typingIn.clear();
  if (isDone || isDropped) memory.refused.erase(control.id);
  if (!isDone || isDropped || wasOffered || text == current) return std::nullopt;
  const std::string refusal = offer();
  if (refusal.empty()) {
    memory.lastEntered = {control.id, text};
    return std::nullopt;
  }
  memory.refused[control.id] = {text, refusal};
  return FieldRefusal{refusal, true};
}

bool plainField(const Control& control, std::string& text, float width) {
  const std::string before = text;
  textField(control, before, width, Accept::WhileTyping, [&](const std::string& typed) {
    text = typed;
    return Done{};
  });
  return text != before;
}

}  // namespace pitchlab
