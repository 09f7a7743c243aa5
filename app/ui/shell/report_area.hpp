#pragma once

#include "app/ui/shell/code_area.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace pitchlab {

// What goes with the picture: the code, and pages about the step, such as its account and the output.
class ReportArea {
 public:
  ReportArea(Workspace& workspace, ExportMenu& exports, ProgramSession& program)
      : code(workspace, exports, program), workspace_(workspace), program_(program) {}

  // Of the area below the picture.
  double heightIn(const Box& main) const;
  // The code is beside the pages, unless it has a column. Without a subject, only the source is there. `litLine` is
  // that of the cell under the pointer, or 0.
  void draw(const std::shared_ptr<const Subject>& subject, const Box& box, int litLine);
  // By the id of its tab.
  void showPage(std::string id) { page_ = std::move(id); }

  CodeArea code;
  // In place of the account, where that would give an answer away.
  std::string cover;
  // Where the user has dragged the area's top to. Empty leaves it to what is on show.
  std::optional<double> chosenHeight;

 private:
  struct Page {
    Control tab;
    std::function<void()> draw;
  };

  std::vector<Page> pagesFor(const std::shared_ptr<const Subject>& subject);
  void followClick(const LineClick& click);
  void followFindings(const Subject& subject);
  void drawAccountSide(const std::shared_ptr<const Subject>& subject);
  void drawAccount(const Subject& subject, bool needsHeading);
  void applyFix(const Snapshot& open, const Change& fix);

  Workspace& workspace_;
  ProgramSession& program_;
  AccountPanel account_;
  HistoryPanel history_;
  OutputPanel output_;
  // The id of the chosen tab. While the step has no such page, the account is on show.
  std::string page_;
  // The step whose findings have been brought to the front.
  std::pair<std::weak_ptr<const Diagnosis>, size_t> seen_;
};

}  // namespace pitchlab
