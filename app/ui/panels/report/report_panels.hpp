#pragma once

#include <memory>

#include "app/ui/panels/selection.hpp"
#include "app/ui/widgets/look.hpp"
#include "app/ui/widgets/scene_editor.hpp"
#include "core/analysis/findings/classic_mistakes.hpp"
#include "core/analysis/history/history.hpp"

// The panels below the picture. They describe the subject, so they always agree with the picture.
namespace pitchlab {

// The whole scene as code, with the current step in sight.
class CodePanel {
 public:
  // Gives the step whose code was clicked. The argument under the pointer goes into the view, for the picture to light.
  std::optional<size_t> draw(const std::shared_ptr<const Subject>& subject, View& view);

  struct Piece {
    ImVec2 at;
    float width;
    CodeSpan span;
    Colour colour;
    // Empty for the source.
    std::optional<size_t> step;
  };

 private:
  void layOut(const Subject& subject, float width);
  std::optional<size_t> drawCode(const Subject& subject, View& view);

  std::vector<Piece> pieces_;
  ImVec2 size_;
  // What the pieces were laid out for.
  std::weak_ptr<const Subject> subject_;
  ImVec2 room_;
  // The top and the bottom of the current step.
  ImVec2 current_;
  bool isHidden_ = false;
};

// What the step did, its findings with their fixes, and the classic mistakes that can be tried on it.
class AccountPanel {
 public:
  struct Requests {
    std::optional<Change> fix;
    std::optional<Mistake> mistakeToTry;
    // Between the scene with the mistake and the one without.
    bool togglesMistake = false;
    bool endsMistake = false;
  };

  // Where a fix goes. The diffs of a program mean nothing once its recorded steps have been edited.
  enum class Fixing : uint8_t { Scene, EditedSteps, Files };

  Requests draw(const std::shared_ptr<const Snapshot>& open, const Subject& subject, View& view, bool needsHeading,
                Fixing fixing);

 private:
  Requests drawMistakeControls(const std::shared_ptr<const Snapshot>& open);

  // Worked out once for each snapshot, and only when their menu opens.
  std::vector<Mistake> mistakes_;
  std::weak_ptr<const Snapshot> mistakesOf_;
};

// Which steps gave a cell its bytes, and where those came from.
class HistoryPanel {
 public:
  // `chosen` must hold a cell, and is emptied when the user closes the panel.
  void draw(SceneEditor& editor, const std::shared_ptr<const Snapshot>& open, const Subject& subject,
            std::optional<Inspection>& chosen);

 private:
  std::vector<HistoryEntry> history_;
  // What that was worked out for.
  std::weak_ptr<const Snapshot> historyOf_;
  std::weak_ptr<const Diagnosis> diagnosis_;
  Inspection inspected_;
};

// What the kernels have printed, up to the step on show.
class OutputPanel {
 public:
  void collect(const std::shared_ptr<const Subject>& subject);
  // All of it, and how it ended. What comes after the step is faint.
  void collectFromProgram(const Scene& scene, size_t step);
  int64_t printedLines() const { return printedLines_; }
  void draw() const;

 private:
  struct Line {
    std::string text;
    // A heading, or what comes after the step on show.
    bool isFaint = false;
  };

  void addLines(const std::string& text, bool isFaint);

  std::weak_ptr<const Subject> subject_;
  std::vector<Line> lines_;
  int64_t printedLines_ = 0;
};

}  // namespace pitchlab
