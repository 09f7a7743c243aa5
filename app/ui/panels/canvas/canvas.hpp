#pragma once

#include "app/ui/panels/canvas/cell_editor.hpp"
#include "app/ui/panels/canvas/gestures.hpp"
#include "app/ui/panels/selection.hpp"
#include "app/ui/widgets/painter.hpp"

namespace pitchlab {

struct Toolbox {
  Tool tool = Tool::Select;
  // What the drawing tools write.
  std::string value = "7";
};

// The two halves of the toolbar. A program's data is its own, and gets no tools.
inline bool canBePainted(const Snapshot& open) { return !open.scene.recording; }
void paintTools(SceneEditor& editor, const Snapshot& open, const Subject* subject, Toolbox& toolbox, float room);
enum class ToolbarRequest : uint8_t { None, Race, Compare };
// At the right end of the line, where they take up that width.
float widthOfViewControls(const Snapshot& open, const Selection& selection);
ToolbarRequest viewControls(SceneEditor& editor, const Snapshot& open, const Subject* subject, Selection& selection,
                            View& view);

// The picture in the window, and what the mouse does to it.
class Canvas {
 public:
  // What the mouse can change. A drag goes on using them until the button is released.
  struct Targets {
    SceneEditor& editor;
    View& view;
    Selection& selection;
  };

  // Edits start only from a subject that is current, which means that it shows the open scene.
  void handleInput(const Targets& targets, const Toolbox& toolbox, const std::shared_ptr<const Subject>& subject,
                   bool isCurrent, const Box& box);
  void draw(SceneEditor& editor, const Snapshot& open, const Subject& subject, View& view, const Box& box,
            CellPainter cells);

 private:
  void continueGesture(const Targets& targets, const Subject* subject);
  void handleSharedArrays(View& view, const Stage& stage, Point pointer);
  void press(const Targets& targets, const Toolbox& toolbox, const GestureStart& start, const Stage& stage,
             size_t pane);

  Gesture gesture_;
  // A press that does not move is a click, which shows the cell's history.
  Point pressedAt_;
  std::optional<EventPlace> pressedCell_;
  CellEditor cellEditor_;
};

}  // namespace pitchlab
