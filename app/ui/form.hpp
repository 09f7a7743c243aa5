#pragma once

#include "app/ui/code_dialogs.hpp"
#include "app/ui/widgets.hpp"
#include "app/ui/workspace.hpp"

// The sidebar's panels. Each draws from a snapshot and hands its edits to the workspace.
namespace pitchlab {

inline constexpr float kLabelWidth = 104;

void sidebar(Workspace& workspace, const Subject* subject, CodeDialogs& dialogs);

void stepsPanel(Workspace& workspace, const Snapshot& open, const Subject* subject, CodeDialogs& dialogs);
void memoryPanel(Workspace& workspace, const Snapshot& open, const Bench& bench);
// Where the source or the destination lives.
void homeRow(Workspace& workspace, const Snapshot& open, const Bench& bench, Side side);
void rectanglePanel(Workspace& workspace, const Snapshot& open);
void texturePanel(Workspace& workspace, const Snapshot& open, size_t textureStep);
void samplingPanel(Workspace& workspace, const Snapshot& open);
void argumentsPanel(Workspace& workspace, const Snapshot& open);
// The defines, and the way to the source.
void namesPanel(Workspace& workspace, const Snapshot& open, CodeDialogs& dialogs);

// Starts a row of the form.
void rowLabel(const std::string& text);
void argumentLabel(const std::string& text, Slot argument);
// A text field whose refusals show below it while typing, and as a notice afterwards.
void formField(Workspace& workspace, const Control& control, const std::string& current, float width, Accept when,
               const AcceptText& accept);
// A text field for one argument of the step on show.
void parameterRow(Workspace& workspace, const Snapshot& open, const Parameter& parameter, const std::string& idPrefix);
// A dropdown of a parameter's CUDA constants.
void constantRow(Workspace& workspace, const Snapshot& open, const Parameter& parameter);
std::string argumentHelp(const CallInfo& call, Slot argument);

}  // namespace pitchlab
