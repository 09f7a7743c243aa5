#pragma once

#include "app/ui/panels/selection.hpp"
#include "app/ui/widgets/form.hpp"
#include "core/edit/drawing.hpp"

namespace pitchlab {

// What the sidebar's buttons ask of other parts of the window.
struct SidebarRequests {
  bool pastes = false;
  bool editsSource = false;
};

// The list of steps, and below it the forms that suit the step on show. Each form draws from the snapshot and hands
// its edits to the editor. The subject is null while there is no run to show.
SidebarRequests sidebar(SceneEditor& editor, const Snapshot& open, const Subject* subject, Selection& selection);

// The list, and the buttons that add, move and delete steps. Gives whether the user asks to paste code.
bool stepsPanel(SceneEditor& editor, const Snapshot& open, const Subject* subject);
// The element type, and the size and kind of each matrix.
void memoryPanel(SceneEditor& editor, const Snapshot& open, const Bench& bench);
// The size of the matrix that a kernel is given.
void drawingSizePanel(SceneEditor& editor, const Snapshot& open, const Drawing& drawing);
// A field and a slider for each number of a copy's or a memset's rectangle.
void rectanglePanel(SceneEditor& editor, const Snapshot& open);
// The cudaTextureDesc of the texture that `textureStep` creates.
void texturePanel(SceneEditor& editor, const Snapshot& open, size_t textureStep, Selection& selection);
// The grid of coordinates that a fetch samples.
void samplingPanel(SceneEditor& editor, const Snapshot& open);
// The kernel, its grid and block, and its arguments.
void launchPanel(SceneEditor& editor, const Snapshot& open);
// Every parameter of any call, as text.
void argumentsPanel(SceneEditor& editor, const Snapshot& open);
void definesPanel(SceneEditor& editor, const Snapshot& open);

// Rows that several forms have: where a matrix lives, one argument of the step on show, and that step's note.
void homeRow(SceneEditor& editor, const Snapshot& open, const Bench& bench, Side side);
void parameterRow(SceneEditor& editor, const Snapshot& open, const Parameter& parameter, const std::string& idPrefix);
// For a call that can take a stream. Most scenes have none, and are spared the row.
void streamRow(SceneEditor& editor, const Snapshot& open);
void noteRow(SceneEditor& editor, const Snapshot& open);

}  // namespace pitchlab
