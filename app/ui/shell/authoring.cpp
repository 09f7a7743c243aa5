#include "app/ui/shell/authoring.hpp"

#include "app/lesson/course.hpp"
#include "app/lesson/saved_work.hpp"
#include "app/lesson/slides/slide_deck.hpp"
#include "app/ui/widgets/dialog.hpp"
#include "core/formats/scene_saving.hpp"

namespace pitchlab {
namespace {

std::optional<std::string> contentsOfLessonFile(const std::string& id) {
  const auto contents = extensionOf(id) == ".json" ? readFile(id) : Failure{};
  return contents ? std::optional(*contents) : std::nullopt;
}

// Beside the lesson's file. A shipped lesson has none, and gets a name alone.
std::filesystem::path besideLesson(const std::string& id, const char* extension) {
  return std::filesystem::path(id).replace_extension(extension);
}

}  // namespace

Authoring::Authoring(Workspace& workspace, FileCommands& files, Play play)
    : workspace_(workspace), files_(files), play_(std::move(play)) {
  files_.afterSecuringLesson = std::bind_front(&Authoring::afterSecuring, this);
}

void Authoring::edit(const std::string& id, size_t page, bool isPlaying) {
  if (editor_ && (id == kDraftId || id == id_)) return showEditor();
  workspace_.report(open(id, page, isPlaying));
}

void Authoring::chooseAndEdit() {
  files_.dialog.open({tr("authoring.open_title"), {}, {".json", ".png"}, false},
                     [this](const std::string& path) { return open(path, 0, false); });
}

Result<Done> Authoring::open(const std::string& id, size_t page, bool isPlaying) {
  const auto scene = loadSceneOfLesson(id);
  const auto source = scene ? LessonSource::of(*scene) : Failure{scene.error()};
  if (!source) return Failure{tr("notice.not_opened", withoutControlCharacters(id), source.error())};
  // A learner's saved work is not in the editor, so its file must not be replaced unasked.
  std::optional<std::string> contents = contentsOfLessonFile(id);
  if (const auto whole = contents ? parseScene(*contents) : Failure{}; whole && savedWorkIn(*whole)) contents.reset();
  afterSecuring([=, this] {
    editor_ = std::make_unique<LessonEditor>(*source, page, workspace_.wake);
    id_ = id;
    contents_ = contents;
    isPlaying_ = isPlaying;
    isPlayerStale_ = false;
    showEditor();
  });
  return Done{};
}

void Authoring::recover(const LessonSource& source, const std::string& id, const std::function<void()>& then) {
  afterSecuring([=, this] {
    editor_ = std::make_unique<LessonEditor>(source, 0, workspace_.wake);
    editor_->markUnsaved();
    id_ = id;
    contents_.reset();
    isPlaying_ = isPlayerStale_ = false;
    showEditor();
    then();
  });
}

void Authoring::showEditor() {
  if (std::exchange(isOnShow_, true)) return;
  const auto draw = [this] {
    if (isOnShow_) act(editor_->draw(workspace_.compiling.backends()));
    return !isOnShow_;
  };
  showDialog({tr("authoring.heading"), draw, 1700, true, 24});
}

void Authoring::act(LessonEditor::Request request) {
  using Request = LessonEditor::Request;
  if (request == Request::Close) afterSecuring([this] { close(); });
  if (request == Request::Save) save({});
  if (request == Request::SaveAs) saveAs({});
  if (request != Request::Play && request != Request::Slides) return;
  const auto lesson = readLesson(editor_->source().toScene());
  if (!lesson) return tell(lesson.error(), true);
  if (request == Request::Slides) return exportSlides(*lesson, id_, editor_->textLanguage());
  files_.afterSecuring(workspace_.tab(), [this, lesson] {
    isOnShow_ = false;
    isPlaying_ = isPlayerStale_ = true;
    play_(std::string(kDraftId), *lesson, editor_->shownPart());
  });
}

// The editor itself goes in the next frame, since this one may still draw its picture.
void Authoring::close() {
  isOnShow_ = false;
  const std::string id = std::exchange(id_, "");
  if (!isPlaying_ || !isPlayerStale_) return;
  const auto lesson = loadLesson(id);
  if (!lesson) return workspace_.notify({lesson.error()});
  files_.afterSecuring(workspace_.tab(), std::bind_front(play_, id, *lesson, editor_->shownPart()));
}

void Authoring::afterSecuring(const std::function<void()>& action) {
  if (unsavedLesson() == nullptr) return action();
  const Json title = editor_->source().json.value("title", Json());
  showQuestion(
      tr("unsaved.title"), tr("authoring.unsaved_question", excerpt(versionOf(title, languageToEdit(title)))),
      {{"authoring.save_first", [this, action] { save(action); }}, {"unsaved.discard", action}, {"dialog.cancel"}});
}

void Authoring::save(const std::function<void()>& then) {
  if (!contents_) return saveAs(then);
  const auto overwrite = [this, then] {
    if (const auto saved = saveTo(then, id_); !saved) tell(saved.error(), true);
  };
  const std::optional<std::string> now = contentsOfLessonFile(id_);
  if (!now || now == contents_) return overwrite();
  showQuestion(
      tr("conflict.title"), tr("conflict.question", excerpt(std::filesystem::path(id_).filename().string())),
      {{"conflict.save_as", [this, then] { saveAs(then); }}, {"conflict.overwrite", overwrite}, {"dialog.cancel"}});
}

void Authoring::saveAs(const std::function<void()>& then) {
  files_.dialog.open({tr("authoring.save_title"), besideLesson(id_, ".json"), {".json"}},
                     std::bind_front(&Authoring::saveTo, this, then));
}

Result<Done> Authoring::saveTo(const std::function<void()>& then, const std::string& path) {
  if (auto saved = saveScene(editor_->source().toScene(), path); !saved) return saved;
  editor_->markSaved();
  id_ = path;
  contents_ = contentsOfLessonFile(path);
  isPlayerStale_ = true;
  int64_t faulty = 0;
  for (size_t index = 0; index < editor_->source().partCount(); ++index) {
    if (const auto check = editor_->checks().of(index); check && !check->faults.empty()) ++faulty;
  }
  // What is left is JSON that cannot be read, and only the editor has it.
  if (editor_->hasUnsavedChanges()) {
    showEditor();
    tell(tr("authoring.saved_in_part"), true);
    return Done{};
  }
  const std::string warning = faulty > 0 ? counted("authoring.faulty_pages", faulty) : "";
  tell(sentences({warning, tr("notice.saved", withoutControlCharacters(path))}), faulty > 0);
  if (then) then();
  return Done{};
}

// The window's notices lie behind the dialog.
void Authoring::tell(const std::string& text, bool isBad) {
  if (!isOnShow_) return workspace_.notify({text, isBad});
  editor_->status = text;
  editor_->isStatusBad = isBad;
}

void Authoring::exportSlides(const Lesson& lesson, const std::string& id, Language slideLanguage) {
  FigureSpec look;
  look.language = slideLanguage;
  const auto write = [this, lesson, look](const std::string& path) -> Result<Done> {
    if (!slides_.isIdle()) return Failure{tr("exporting.busy")};
    checkOutput(path, kSlidesFile, {});
    slides_.start(
        [lesson, look, path, backends = workspace_.compiling.backends().modelOnly()](const std::stop_token& stop) {
          FigureMaker maker(backends, stop);
          required(writeFileAtomically(path, slideDeckOf(lesson, look, maker, backends, stop), kSlidesFile));
          return path;
        });
    tell(tr("exporting.under_way"), false);
    return Done{};
  };
  files_.dialog.open({tr("slides.save_title"), besideLesson(id == kDraftId ? id_ : id, ".html"), {".html"}}, write);
}

void Authoring::catchUp() {
  if (id_.empty()) editor_.reset();
  if (editor_) editor_->catchUp(workspace_.compiling.backends());
  const auto written = slides_.take();
  if (!written) return;
  tell(*written ? tr("notice.saved", withoutControlCharacters(**written)) : tr("exporting.failed", written->error()),
       !*written);
}

}  // namespace pitchlab
