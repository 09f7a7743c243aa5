#pragma once

#include "core/scene/json_parser.hpp"

namespace pitchlab {

// Gives ImGui the page's clipboard and its place for typing.
void connectInput();
// Passes an event of the pointer, the keys or the clipboard on, and gives whether it was one. `scale` is how many of
// the event's pixels make one of the interface.
bool takeInput(const Json& event, double scale);
// After a frame: fingers that nothing else has followed scroll the panel under them.
void scrollByTouch();

// As CSS names it.
const char* cursorName();
// Where text is being typed, in the event's pixels. Null if none is.
Json typingPlace(double scale);

}  // namespace pitchlab
