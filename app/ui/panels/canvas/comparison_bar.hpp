#pragma once

#include "app/ui/dialogs/file_dialog.hpp"
#include "app/ui/panels/selection.hpp"
#include "app/ui/widgets/scene_editor.hpp"

namespace pitchlab {

// One line above the picture: what a comparison has found, with the way to its first wrong cell. For a program that is
// compared with nothing yet, it offers the host's reference.
class ComparisonBar {
 public:
  ComparisonBar(SceneEditor& editor, Selection& selection, FileDialog& files)
      : editor_(editor), selection_(selection), files_(files) {}

  // Takes up that width of the line, also if it has nothing to say. The subject may be null.
  void draw(const std::shared_ptr<const Snapshot>& open, const Subject* subject, View& view, float width);
  void openDialog(const Snapshot& open, const Subject* subject);
  bool isIdle() const { return errand_ == Errand::None; }

 private:
  // What is still to be done once the picture has caught up.
  enum class Errand : uint8_t { None, ShowWrongCells, PickFirstWrongCell };

  void runErrand(const Subject& subject, View& view);
  void drawOffer(const std::shared_ptr<const Snapshot>& open, float width);
  void drawOutcome(const Snapshot& open, const Subject* subject, const CellComparison* comparison, float width);
  void start(Expectation expectation);

  SceneEditor& editor_;
  Selection& selection_;
  FileDialog& files_;
  Errand errand_ = Errand::None;
  // Finding them goes through all steps.
  std::weak_ptr<const Snapshot> offersOf_;
  std::vector<Expectation> offers_;
};

}  // namespace pitchlab
