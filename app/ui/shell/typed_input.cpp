#include "app/ui/shell/typed_input.hpp"

#include <utility>

#include "app/ui/widgets/dialog.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

constexpr size_t kTranscriptLines = 10;

}  // namespace

TypedInput::TypedInput(const std::string& first, std::function<void()> wake)
    : wake_(std::move(wake)), typed_{first.empty() ? "" : first + "\n"} {}

void TypedInput::ask(const std::string& printed) {
  const std::scoped_lock lock(mutex_);
  transcript_ += printed;
  isAsked_ = true;
  wantsFocus_ = true;
  if (wake_) wake_();
}

Console::Typed TypedInput::takeTyped() {
  const std::scoped_lock lock(mutex_);
  return {std::exchange(typed_.text, {}), typed_.isLast};
}

bool TypedInput::isAsked() {
  const std::scoped_lock lock(mutex_);
  return isAsked_ && !typed_.isLast;
}

void TypedInput::send(bool isLast) {
  const std::string line = isLast && line_.empty() ? "" : std::exchange(line_, {}) + "\n";
  transcript_ += line;
  typed_ = {typed_.text + line, isLast};
  wantsFocus_ = true;
}

void TypedInput::draw() {
  const std::scoped_lock lock(mutex_);
  const std::vector<std::string> text{transcript_};
  const std::vector<std::string_view> lines = linesOf(text);
  for (const std::string_view line : std::span(lines).last(std::min(lines.size(), kTranscriptLines))) {
    if (!line.empty()) lowLabel(withoutControlCharacters(line), {Font::Mono, 14, theme().ink});
  }
  ImGui::Spacing();
  if (std::exchange(wantsFocus_, false)) ImGui::SetKeyboardFocusHere();
  plainField("input.line", line_);
  const bool isEntered =
      ImGui::IsItemDeactivated() && (ImGui::IsKeyPressed(ImGuiKey_Enter) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter));
  if (mainButton("input.send") || isEntered) send(false);
  if (button("input.end") || ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_D)) send(true);
  ImGui::SameLine();
}

}  // namespace pitchlab
