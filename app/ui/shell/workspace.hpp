#pragma once

#include <array>
#include <memory>

#include "app/ui/panels/selection.hpp"
#include "app/ui/widgets/scene_editor.hpp"
#include "core/analysis/findings/classic_mistakes.hpp"
#include "core/document/compile_queue.hpp"
#include "core/document/open_document.hpp"

namespace pitchlab {

enum class Tab : uint8_t { Copy, Texture, Kernel };
inline constexpr std::array kTabs{Tab::Copy, Tab::Texture, Tab::Kernel};
// The key of its name.
inline const char* keyOf(Tab tab) {
  return std::array{"tab.copy", "tab.texture", "tab.kernel"}.at(static_cast<size_t>(tab));
}

// What is open in the window: a document for each tab, and how it is being looked at. It keeps the view and the
// selection true to the scene, and sends whatever needs the compiler through the queue.
//
// Only the shell knows this class. Panels and dialogs get its snapshot, and see it as a SceneEditor.
class Workspace final : public SceneEditor {
 public:
  // `wakeWindow` asks for another frame, and any thread may call it.
  Workspace(const Backends& backends, const std::function<void()>& wakeWindow);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  Tab tab() const { return tab_; }
  // The tab that suits a scene.
  static Tab tabFor(const Scene& scene);
  const OpenDocument& in(Tab tab) const { return documents_.at(static_cast<size_t>(tab)); }
  OpenDocument& current() { return documents_.at(static_cast<size_t>(tab_)); }
  View& view() { return views_.at(static_cast<size_t>(tab_)); }
  const Document& document() const { return in(tab_).document(); }
  std::shared_ptr<const Snapshot> snapshot() const { return in(tab_).snapshot(); }
  // What to run for the picture. It is the same object for as long as nothing changes.
  const std::shared_ptr<const SubjectRequest>& request();
  // False while a run, or the compiler, is catching up with an edit.
  bool isShownBy(const Subject& subject) const { return !compiling.isBusy() && snapshot()->isShownBy(subject); }

  Result<Done> tryEdit(Result<Scene> edited, std::optional<size_t> step = {}) override;
  Result<Done> tryCompilingEdit(CompilingEdit make) override;
  void endGesture() override;
  void cancelGesture() override { current().apply(&Document::cancelGesture); }
  void showStep(size_t step, std::optional<int64_t> rows = {}) override;
  void notify(Notice given) override { notice = std::move(given); }
  void tryMistake(const Mistake& mistake);

  // Brings the latest drawing along, unless that tab holds a file.
  void switchTo(Tab tab);
  // Puts the starting scene back in this tab.
  void startAgain();
  // Goes to that tab, or else to the one that suits the document.
  void open(Document document, std::optional<Tab> tab = {});
  // Replaces this tab's scene with one that has no file yet, and so needs saving.
  void startWith(const Scene& scene);
  // Puts a compiled scene of the app's in this tab, such as a lesson's page. It needs no saving.
  enum class History : uint8_t { Keep, Clear };
  void substitute(const Scene& scene, size_t step, History history);
  // How often the user has opened or started another scene.
  int64_t openings() const { return openings_; }

  void useProfile(const DeviceProfile& profile);
  bool canCompile() const { return compiling.backends().compiler->takesAnySource(); }
  // Passes changes of the selection on to the view.
  void updateView();

  const std::function<void()> wake;
  CompileQueue compiling;
  Selection selection;
  std::optional<Notice> notice;

 private:
  Result<Done> whenCompiled(Scene scene, const std::function<Result<Done>(Scene)>& use);
  void followSnapshot();
  void clearSelection();
  // Each tab keeps its comparison and its colour range.
  void enter(Tab tab);
  void noteNewDrawing();
  void takeLatestDrawing();

  // All by Tab.
  std::array<OpenDocument, kTabs.size()> documents_;
  std::array<View, kTabs.size()> views_;
  std::array<Selection, kTabs.size()> leftBehind_;
  Tab tab_ = Tab::Copy;
  int64_t openings_ = 0;
  // For each tab, which of the user's drawings it has. A later one has a higher number.
  std::array<int64_t, kTabs.size()> drawingNumbers_{};
  // Where the latest was made.
  Tab drawnIn_ = Tab::Copy;
  // Its scene takes the compiler, and so waits until it is wanted.
  bool isKernelTabBlank_ = true;
  // The snapshot that the view and the selection belong to. Null when they start afresh.
  std::shared_ptr<const Snapshot> followed_;
  // The last request, and the snapshot that it was made from.
  std::shared_ptr<const SubjectRequest> request_;
  std::weak_ptr<const Snapshot> requested_;
};

}  // namespace pitchlab
