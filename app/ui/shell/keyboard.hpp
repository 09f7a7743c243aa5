#pragma once

#include "app/view/stage.hpp"

// Using the window without a mouse.
namespace pitchlab {

// Once a frame. Tab starts going from control to control, and Ctrl with the arrows moves the pointer, which is how
// the picture is reached.
void followKeyboard(const Subject* subject, const View& view, const Box& canvas);

// A browser keeps some keys for itself.
void showKeySheet(bool isInBrowser);

}  // namespace pitchlab
