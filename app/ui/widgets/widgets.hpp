#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "app/ui/widgets/look.hpp"
#include "core/base/result.hpp"

namespace pitchlab {

// Every control has a tooltip, and an id by which tests find it.
struct Control {
  std::string id;
  std::string label;
  std::string tip;

  // The label is the text for `key`, and the tooltip that for `key` + ".tip".
  Control(const char* key);
  Control(std::string controlId, std::string controlLabel, std::string controlTip)
      : id(std::move(controlId)), label(std::move(controlLabel)), tip(std::move(controlTip)) {}
  // For a control that each row of a list has.
  Control of(const std::string& row) const { return {id + "/" + row, label, tip}; }
};

struct Dialog;

// What the widgets of one ImGui context remember. The context's UserData must point to it.
struct WidgetMemory {
  // Where each control was drawn in this frame.
  std::map<std::string, Box, std::less<>> places;
  // The control that was clicked, until the pointer leaves it.
  std::string justUsed;
  // The text field being typed in, what it held last, and why that was refused.
  std::string typingIn;
  std::string typed;
  std::string refusal;
  // By the field's id. A refused text stays in its field until the user mends it, or the value behind it changes.
  struct RefusedText {
    std::string text;
    std::string reason;
    // Known from the next frame on, since the refusal also takes back what was applied while typing.
    std::optional<std::string> value = {};
  };
  std::map<std::string, RefusedText, std::less<>> refused;
  // The id and the text of the field that was last left with an edit, which the compiler may yet refuse.
  std::optional<std::pair<std::string, std::string>> lastEntered;
  // What two fingers have done since the last frame, around the pointer. Whoever follows it takes it.
  struct Pinch {
    Point moved;
    double grown = 1;
  };
  std::optional<Pinch> pinch;
  // Of the picture's lines, which are thicker for a projector.
  double lineWeight = 1;
  // The last is on show, and those before it have stepped aside.
  std::vector<std::shared_ptr<Dialog>> dialogs;
};

WidgetMemory& widgetMemory();

// Gives the item just drawn its tooltip and its place.
void finishControl(const Control& control);

void plainText(const std::string& text, Colour colour);
// ImGui's own wrapping would also break after the point in "0.5".
std::string brokenAtSpaces(std::string text, float width);
// A width of 0 takes the rest of the line.
void wrappedText(const std::string& text, Colour colour, float width = 0);
// Shrinks or cuts the text to the width, and takes up all of that width at the height of a control.
void labelText(const std::string& text, const TextStyle& style, float width = freeWidth());
// The same at the height of its letters.
void lowLabel(const std::string& text, const TextStyle& style, float width = freeWidth());
void heading(const std::string& text);

// False during a drag and under a popup. A field that is being typed in keeps all keys but Ctrl with a character.
bool shortcut(ImGuiKeyChord chord);
void closePopupOnEscape();
// A menu, a list or a dialog, above the one that is being drawn.
inline bool isCoveredByPopup() { return ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopupId); }

float buttonWidth(const Control& control);
bool button(const Control& control, bool isSelected = false, float width = 0);
// The same, greyed out unless it is enabled. `key` presses it too.
bool buttonIf(bool isEnabled, const Control& control, bool isSelected = false, float width = 0, ImGuiKeyChord key = 0);
// On the line of the last item, that far after it.
bool buttonAfter(float gap, const Control& control, bool isSelected = false, float width = 0);
inline constexpr float kGap = 6;
// The width of a button with one symbol.
inline constexpr float kSmallButton = 26;
// Takes the clicks on a part of the picture.
bool invisibleButton(const char* id, const Box& box, ImGuiButtonFlags flags = 0);
bool linkButton(const Control& control);
inline constexpr float kLinkGap = 14;
// Moves along the line to where items of that width end at the right edge.
void alignRight(float width);
// The same for these links, on the line of the last item.
void alignLinksRight(const std::vector<Control>& links);
// Gives whether it was toggled.
bool checkbox(const Control& control, bool& isChecked);
// A row of a list or menu. The label is never read as markup.
bool listItem(const Control& control, bool isSelected, float width = 0);
// Of a long list, draws only the rows in sight. Without `stride`, the first row is measured.
void forEachRowInSight(size_t count, const std::function<void(size_t)>& draw, float stride = -1);
// If this gives true, draw the items and call ImGui::EndPopup().
bool beginMenu(const Control& control, bool isSelected = false);
// The same for a control that has just been drawn.
bool beginMenuAfter(bool isPressed, const Control& control);
// A heading that folds. Gives whether it is open.
bool section(const Control& control, bool startsOpen);

// Where a value is among a control's options, or their count if it is not there.
template <class Options, class Value>
size_t positionIn(const Options& options, const Value& value) {
  return static_cast<size_t>(std::find(options.begin(), options.end(), value) - options.begin());
}
// The options of a control that chooses among these items.
template <class Items, class Label>
std::vector<std::string> labelsOf(const Items& items, const Label& label) {
  std::vector<std::string> labels(items.size());
  std::ranges::transform(items, labels.begin(), label);
  return labels;
}

// These give the new choice. A width of 0 takes the rest of the line.
std::optional<size_t> dropdown(const Control& control, std::span<const std::string> options, size_t current,
                               float width = 0);
std::optional<size_t> segments(const Control& control, std::span<const std::string> options, size_t current);
std::optional<double> slider(const Control& control, double value, double low, double high, Colour colour, ImVec2 size);

// Several lines, with the label as a hint while it is empty. Gives whether the text was edited.
bool codeField(const Control& control, std::string& text, ImVec2 size);

// One line that takes any text. Gives whether it was edited.
bool plainField(const Control& control, std::string& text, float width = 0);

using AcceptText = std::function<Result<Done>(const std::string&)>;
enum class Accept : uint8_t { WhileTyping, WhenDone };

// A field that shows `current` unless it is being typed in. Gives the reason while its text is refused,
// and once more when the user leaves it. The text then stays, with the reason as its tooltip, until Escape drops it.
struct FieldRefusal {
  std::string reason;
  bool isFinal = false;
};
std::optional<FieldRefusal> textField(const Control& control, const std::string& current, float width, Accept when,
                                      const AcceptText& accept);

}  // namespace pitchlab
