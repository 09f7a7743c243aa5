#include "app/ui/shell/autosave.hpp"

#include "app/figure/local_title.hpp"
#include "app/ui/widgets/dialog.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

// The least time between two copies, which is also about as much as a kill can cost.
constexpr std::chrono::milliseconds kPause{200};
// Small scenes are found within this, and so are offered in the first frame.
constexpr std::chrono::milliseconds kWaitForSave{50};

// Each tab has a slot in the store, and then the lesson editor.
constexpr size_t kLessonSlot = kTabs.size();

size_t slotOf(const UnsavedStore::Orphan& orphan) {
  return static_cast<size_t>(parseInteger(orphan.file.stem().string()).value_or(-1));
}

void removeFiles(const std::vector<std::filesystem::path>& files) {
  std::error_code ignored;
  for (const std::filesystem::path& file : files) std::filesystem::remove(file, ignored);
}

}  // namespace

Autosave::Autosave(Workspace& workspace, FileCommands& files, Authoring& authoring, const WindowOptions& options)
    : workspace_(workspace),
      files_(files),
      authoring_(authoring),
      isOn_(!options.autosave.empty()),
      resumed_(options.resumedFolders),
      store_(options.autosave) {
  if (!isOn_) return;
  Compiler& compiler = *workspace.compiling.backends().compiler;
  worker_->start([this, &compiler](const std::stop_token& stop) { return store_.claimOrphans(compiler, stop); });
  takeAnswer(kWaitForSave);
}

// Only the user's own answer lets unsaved work go.
Autosave::~Autosave() {
  worker_.reset();
  if (!files_.hasQuit()) return;
  for (size_t slot = 0; slot <= kLessonSlot; ++slot) store_.drop(slot);
  std::ignore = store_.keepEdits({});
  removeFiles(superseded_);
}

void Autosave::takeAnswer(std::chrono::milliseconds patience) {
  auto answer = worker_->take(patience);
  if (!answer) return;
  hasLooked_ = true;
  // A disk that stays full is reported once.
  if (!*answer && !hasFailed_) workspace_.notify({tr("recovery.failed", answer->error())});
  hasFailed_ = !*answer;
  if (*answer) std::ranges::move(**answer, std::back_inserter(orphans_));
}

// The slots whose copy is out of date, each with its unsaved work if it has any.
Autosave::Changes Autosave::changedSlots() {
  Changes changed;
  for (size_t slot = 0; slot < kept_.size(); ++slot) {
    const OpenDocument& tab = workspace_.in(static_cast<Tab>(slot));
    if (std::exchange(kept_.at(slot), tab.unsavedRevision()) == tab.unsavedRevision()) continue;
    std::optional<Document>& work = changed[slot];
    if (tab.needsSaving()) work.emplace(tab.document().scene(), tab.document().path(), tab.document().fileDigest());
  }
  const LessonSource* lesson = authoring_.unsavedLesson();
  if (lesson == nullptr ? keptLesson_.is_null() : keptLesson_ == lesson->json) return changed;
  keptLesson_ = lesson != nullptr ? lesson->json : Json();
  std::optional<Document>& work = changed[kLessonSlot];
  if (lesson != nullptr) work.emplace(lesson->toScene(), authoring_.id());
  return changed;
}

// Copies of all edited files without their history, if any has changed.
std::optional<std::vector<EditedFile>> Autosave::changedEdits() {
  const std::vector<EditedFile*> unsaved = files_.program.edits.files.unsaved();
  std::vector<std::pair<const EditedFile*, int64_t>> revisions;
  revisions.reserve(unsaved.size());
  for (const EditedFile* file : unsaved) revisions.emplace_back(file, file->buffer.revision());
  if (std::exchange(keptEdits_, revisions) == revisions) return std::nullopt;
  std::vector<EditedFile> copies;
  copies.reserve(unsaved.size());
  for (const EditedFile* file : unsaved)
    copies.push_back({file->path, file->program, file->saved, TextBuffer(file->buffer.text())});
  return copies;
}

void Autosave::catchUp() {
  takeAnswer({});
  if (hasLooked_ && !resumed_.empty()) resume();
  if (!orphans_.empty() && !holdsOffers && !hasDialog() && !isCoveredByPopup()) offerLastOrphan();
  // A page can be closed at any moment, so it keeps each gesture as soon as that ends.
  const bool isInBrowser = files_.page() != nullptr;
  if (!isOn_ || !worker_->isIdle() || (isInBrowser && ImGui::IsAnyMouseDown())) return;

  const Changes changed = changedSlots();
  const auto edits = changedEdits();
  if (changed.empty() && !edits) return;

  const auto write = [this, changed, edits,
                      superseded = std::exchange(superseded_, {})](const std::stop_token& /*stop*/) {
    for (const auto& [slot, work] : changed) {
      if (work) {
        required(store_.keep(slot, work->scene(), work->path(), work->fileDigest()));
      } else {
        store_.drop(slot);
      }
    }
    if (edits) required(store_.keepEdits(*edits));
    removeFiles(superseded);
    return Orphans();
  };
  worker_->start(write, isInBrowser ? std::chrono::milliseconds() : kPause);
}

void Autosave::recover(const UnsavedStore::Orphan& orphan) {
  if (orphan.edited) {
    files_.program.edits.files.restore(*orphan.edited);
    superseded_.push_back(orphan.file);
    // Like any other opening, this asks before it runs the program.
    if (!files_.program.shows(orphan.edited->program)) workspace_.report(files_.open(orphan.edited->program));
    return;
  }
  if (slotOf(orphan) == kLessonSlot) {
    const auto source = LessonSource::of(orphan.document.scene());
    if (!source) return workspace_.notify({source.error()});
    return authoring_.recover(*source, orphan.document.path(), [this, orphan] { superseded_.push_back(orphan.file); });
  }
  files_.afterSecuring(Workspace::tabFor(orphan.document.scene()), [this, orphan] {
    workspace_.open(orphan.document);
    superseded_.push_back(orphan.file);
  });
}

// Any other work is offered as usual.
void Autosave::resume() {
  std::erase_if(orphans_, [this](const UnsavedStore::Orphan& orphan) {
    if (std::ranges::count(resumed_, orphan.file.parent_path().filename().string()) == 0) return false;
    const size_t slot = slotOf(orphan);
    if (orphan.edited || slot >= kTabs.size() || workspace_.in(kTabs.at(slot)).needsSaving()) return false;
    workspace_.open(orphan.document, kTabs.at(slot));
    superseded_.push_back(orphan.file);
    return true;
  });
  resumed_.clear();
}

void Autosave::offerLastOrphan() {
  const UnsavedStore::Orphan orphan = orphans_.back();
  const auto accept = [this, orphan] {
    orphans_.pop_back();
    recover(orphan);
  };
  const auto discard = [this] {
    removeFiles({orphans_.back().file});
    orphans_.pop_back();
  };
  const Scene& scene = orphan.document.scene();
  const std::string name = orphan.document.path().empty() ? localTitleOf(scene) : orphan.document.path();
  std::string text = tr("recovery.question", name.empty() ? tr("bar.untitled") : withoutControlCharacters(name),
                        counted("count.steps", std::ssize(scene.steps)));
  if (slotOf(orphan) == kLessonSlot)
    text = tr("authoring.recover", withoutControlCharacters(std::filesystem::path(name).filename().string()));
  if (orphan.edited) text = tr("editing.recover", withoutControlCharacters(orphan.edited->path));
  const std::vector<DialogButton> answers{
      {"recovery.recover", accept}, {"recovery.discard", discard}, {"recovery.later", [this] { orphans_.pop_back(); }}};
  showQuestion(tr("recovery.title"), text, answers, 110);
}

}  // namespace pitchlab
