#pragma once

#include "app/ui/panels/report/program_panel.hpp"
#include "app/ui/panels/report/report_panels.hpp"
#include "app/ui/panels/report/source_panel.hpp"
#include "app/ui/shell/export_menu.hpp"
#include "app/ui/shell/program_session.hpp"

namespace pitchlab {

// The code, with two pages: the scene's host code, and its source or the program. It lies below the picture, or has a
// column beside it. That column is shared with the sidebar, so that the picture stays wide.
class CodeArea {
 public:
  CodeArea(Workspace& workspace, ExportMenu& exports, ProgramSession& program)
      : workspace_(workspace), exports_(exports), session_(program) {}

  // Every frame, before anything is laid out. A compiled draft waits while another edit is compiling.
  void catchUp();
  // Takes the column's room from these two, and lets the user drag its edges.
  void placeColumn(Box& sidebar, Box& main);
  std::optional<LineClick> draw(const std::shared_ptr<const Subject>& subject, const Box& box, int litLine);

  bool hasColumn() const { return hasColumn_; }
  const Box& column() const { return column_; }
  bool showsSource() const { return showsSource_; }
  const SourcePanel& source() const { return source_; }
  // Whether the picture is of an earlier text, because the latest does not compile.
  bool isAheadOfPicture() const;

  // Opens the column, with the keyboard in the editor.
  void editSource();
  // Brings a line of the scene's source into sight.
  void reveal(int line);
  // Edits the program's files, saves them and runs it again.
  void writeFix(const Scene& scene, const std::vector<LineEdit>& edits);

  // Where there is no compiler, a line says how to get one, with this address if there is any.
  std::string desktopAddress;
  // Set in the frame in which the user has clicked that line.
  bool asksForDesktop = false;
  // For a presenter: the code, without its tabs and links.
  bool isPlain = false;

 private:
  bool& wantsColumn() { return isProgram_ ? programHasColumn_ : sceneHasColumn_; }
  CodeEditor& editor() { return isProgram_ ? program_.editor() : source_.editor(); }
  void drawReadOnlyLine();
  void drawLinks(const Subject* subject);
  std::optional<LineClick> drawProgram(const Subject* subject, int litLine);

  Workspace& workspace_;
  ExportMenu& exports_;
  ProgramSession& session_;
  CodePanel code_;
  SourcePanel source_{*workspace_.compiling.backends().compiler, workspace_.wake};
  ProgramPanel program_;
  Box column_;
  // What the user has dragged the column's width to, and the height of the sidebar above it.
  std::optional<double> chosenWidth_;
  std::optional<double> chosenSidebar_;
  // In this frame, and as the user wants it for each kind of scene.
  bool hasColumn_ = false;
  bool programHasColumn_ = true;
  bool sceneHasColumn_ = false;
  bool showsSource_ = false;
  bool isLaunch_ = false;
  bool isProgram_ = false;
};

}  // namespace pitchlab
