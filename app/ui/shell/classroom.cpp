#include "app/ui/shell/classroom.hpp"

#include "app/lesson/course.hpp"
#include "app/lesson/saved_work.hpp"
#include "app/ui/dialogs/course_dialog.hpp"
#include "app/ui/widgets/dialog.hpp"
#include "app/ui/widgets/form.hpp"
#include "app/view/hover.hpp"
#include "core/formats/scene_saving.hpp"

namespace pitchlab {

void Classroom::begin(const std::string& id, Lesson lesson, size_t page) {
  const auto compile = [lesson = std::move(lesson)](const Backends& backends, const std::stop_token& stop) {
    return withCompiledScenes(lesson, *backends.compiler, stop);
  };
  workspace_.report(workspace_.compiling.run(compile, [this, id, page](const Lesson& compiled) {
    player_ = std::make_unique<LessonPlayer>(id, compiled, page, workspace_, settings_);
    return Done{};
  }));
  settings_.wasOfferedTour = true;
  keepWhenSaving(loadSceneOfLesson(id));
}

// A file that a learner has saved goes on at its page, with the learner's scene.
void Classroom::beginOpened(const Scene& scene, const std::string& path) {
  auto lesson = readLesson(scene);
  if (!lesson) return workspace_.notify({lesson.error()});
  const std::optional<SavedWork> work = savedWorkIn(scene);
  std::error_code unknown;
  begin(std::filesystem::absolute(path, unknown).string(), std::move(*lesson), work ? work->page : 0);
  keepWhenSaving(lessonSceneOf(scene));
  if (!work) return;
  workspace_.compiling.afterwards([this, saved = work->scene] {
    if (saved != workspace_.document().scene())
      workspace_.substitute(saved, workspace_.snapshot()->step, Workspace::History::Keep);
  });
}

// A page's scene lacks the lesson. One that is being tried out has no file yet, and is its editor's to save.
void Classroom::keepWhenSaving(const Result<Scene>& lesson) {
  files_.beforeSaving = [this, lesson](const Scene& work) {
    return lesson && player() != nullptr ? withLessonKept(work, *lesson, player()->index()) : work;
  };
}

void Classroom::start(const std::string& id, bool presents) {
  const auto lesson = loadLesson(id);
  if (!lesson) return workspace_.notify({lesson.error()});
  const auto open = [=, this] {
    const bool resumes = !presents && settings_.pages.contains(id) && !settings_.solved.contains(id);
    begin(id, *lesson, resumes ? settings_.pages.at(id) : 0);
    followsPlaylist_ = presents;
    isPresenting = isPresenting || presents;
  };
  // A lecturer's sliders are no work to ask about.
  if (isPresenting && player() != nullptr) return open();
  files_.afterSecuring(workspace_.tab(), open);
}

void Classroom::showPage(const std::string& id, size_t page) {
  // What was opened before, such as recovered work, must not end the lesson.
  openings_ = workspace_.openings();
  if (player() != nullptr && player()->id() == id) return player()->goTo(page);
  const auto lesson = loadLesson(id);
  if (!lesson) return workspace_.notify({lesson.error()});
  begin(id, *lesson, page);
}

void Classroom::close() {
  workspace_.view().guessed.clear();
  workspace_.selection.showsMap.reset();
  player_.reset();
}

bool Classroom::isHidden() const {
  const bool hidesAll = hidesResults_ && isPresenting;
  const LessonPlayer* own = player();
  if (own == nullptr) return hidesAll && revealedStep_ != workspace_.snapshot()->step;
  return own->page() != nullptr && !own->isRevealed && (hidesAll || own->prediction() != nullptr);
}

// A challenge's findings would give its answer away, so they come only after the last hint.
std::string Classroom::coverFor(const Subject* subject) const {
  if (isHidden()) return tr("lesson.hidden");
  const LessonPlayer* own = player();
  const Challenge* challenge = own != nullptr ? own->challenge() : nullptr;
  const bool holdsBack = challenge != nullptr && !own->showsAnswer && own->hintsGiven < challenge->hints.size();
  return holdsBack && subject != nullptr && !subject->findings().empty() ? tr("lesson.finding_later") : "";
}

// The strip gives its room to the cells where it is blank, and where sectors are not the lesson's point.
void Classroom::updateView() {
  const auto open = workspace_.snapshot();
  View& view = workspace_.view();
  view.hidesResult = isHidden();
  if (open->isAt(Family::Launch)) {
    view.showsStrip =
        player() == nullptr || (view.threads.picked && player()->viewOfPage().panels.has(FigurePanel::Strip));
  } else {
    view.showsStrip = !open->isAt(Family::Fetch) || !view.hidesResult;
  }
}

std::optional<std::string> Classroom::nextLesson() const {
  const std::vector<std::string> order = followsPlaylist_ ? playlistIn(settings_) : courseIds();
  const auto own = player_ ? std::ranges::find(order, player_->id()) : order.end();
  return order.end() - own > 1 ? std::optional(own[1]) : std::nullopt;
}

// What Next does: it reveals a hidden result, or else goes to the next page, the solution, the next lesson or the
// course.
void Classroom::goOn() {
  LessonPlayer* own = player();
  const auto open = workspace_.snapshot();
  if (isHidden()) {
    revealedStep_ = open->step;
    if (own != nullptr) own->isRevealed = true;
  } else if (own == nullptr) {
    workspace_.showStep(open->step + 1);
  } else if (own->index() + 1 < own->lesson().pageCount()) {
    own->goTo(own->index() + 1);
  } else if (isPresenting && own->challenge() != nullptr && !own->showsAnswer) {
    // A clicker has no other way to it.
    own->showSolution();
  } else if (own->challenge() != nullptr && !own->showsAnswer && !settings_.solved.contains(own->id())) {
    showQuestion(tr("skipping.title"), tr("skipping.question"),
                 {{"skipping.skip", [this] { leaveLesson(); }}, {"skipping.stay"}});
  } else {
    leaveLesson();
  }
}

// For the next one, or else for the course. One that is being tried out leads back to its editor.
void Classroom::leaveLesson() {
  if (const auto next = nextLesson()) return start(*next, followsPlaylist_);
  isPresenting = false;
  if (player_ && player_->id() == Authoring::kDraftId) return authoring.edit(player_->id());
  close();
  openCourse();
}

// A text that is no guess gets a word on what would be one, and the result stays hidden. Asking again reveals it.
bool Classroom::refusesGuess(const Subject* subject) {
  LessonPlayer* own = player();
  if (own == nullptr || !isHidden() || own->complaintAboutGuess(subject).empty()) return false;
  return std::exchange(own->refusedGuess, own->guess) != own->guess;
}

void Classroom::goBack() {
  LessonPlayer* own = player();
  if (own == nullptr) return workspace_.showStep(std::max<size_t>(workspace_.snapshot()->step, 1) - 1);
  if (own->index() > 0) own->goTo(own->index() - 1);
}

void Classroom::toggleHiding() {
  hidesResults_ = !hidesResults_;
  revealedStep_.reset();
  if (player() != nullptr && hidesResults_) player()->isRevealed = false;
}

void Classroom::catchUp() {
  // Opening another scene ends the lesson, and starts the one that the new scene may hold.
  if (std::exchange(openings_, workspace_.openings()) != workspace_.openings()) {
    if (player() != nullptr) close();
    const Document& document = workspace_.document();
    // With copies, since the lesson's first page takes the document's place.
    if (hasLesson(document.scene())) beginOpened(Scene(document.scene()), std::string(document.path()));
  }
  if (player_) player_->catchUp();
  authoring.catchUp();

  if (shortcut(ImGuiKey_F2)) openCourse();
  const bool leaves = isPresenting && shortcut(ImGuiKey_Escape);
  if (shortcut(ImGuiKey_F5) || shortcut(ImGuiMod_Shift | ImGuiKey_F5) || leaves) isPresenting = !isPresenting;
  constexpr std::array kOnward{ImGuiKey_PageDown, ImGuiKey_RightArrow, ImGuiKey_DownArrow, ImGuiKey_Space};
  constexpr std::array kBackward{ImGuiKey_PageUp, ImGuiKey_LeftArrow, ImGuiKey_UpArrow};
  if (hasBar() && std::ranges::any_of(kOnward, shortcut)) goOn();
  if (hasBar() && std::ranges::any_of(kBackward, shortcut)) goBack();
  // A clicker's button for a black screen sends one of the two.
  if (isPresenting && (shortcut(ImGuiKey_Period) || shortcut(ImGuiKey_B))) toggleHiding();
  updateView();
}

bool Classroom::drawBar(const std::shared_ptr<const Subject>& subject, const Badge& badge, Box& room) {
  constexpr double kOfferHeight = 40;
  if (!hasBar()) {
    if (settings_.wasOfferedTour) return false;
    const Panel panel("welcome", Box::at(room.corner(), {room.width(), kOfferHeight}), theme().selected, {20, 7});
    room.top += kOfferHeight;
    inlineLabel(tr("course.welcome"), theme().ink);
    if (buttonAfter(10, "course.tour", true)) start(std::string(kTourId));
    if (buttonAfter(kGap, "course.no_thanks")) settings_.wasOfferedTour = true;
    return false;
  }
  using Request = LessonBar::Request;
  const LessonBar::Situation now{player(),
                                 subject,
                                 isPresenting ? std::optional(badge) : std::nullopt,
                                 isHidden(),
                                 hidesResults_,
                                 nextLesson().has_value(),
                                 workspace_.canCompile()};
  const Request request = bar_.draw(workspace_, *workspace_.snapshot(), now, room);
  if (request == Request::Back) goBack();
  if (request == Request::Next && !refusesGuess(subject.get())) goOn();
  // Closing a lesson that is being tried out leads back to its editor, too.
  const bool leavesDraft = request == Request::Close && player()->id() == Authoring::kDraftId;
  if (request == Request::Edit || leavesDraft) authoring.edit(player()->id(), player()->index(), true);
  if (request == Request::Close && !leavesDraft) close();
  if (request == Request::Present) isPresenting = !isPresenting;
  if (request == Request::Hide) toggleHiding();
  updateView();
  return request == Request::Race;
}

bool Classroom::takesClicks(const Subject* subject, const Box& canvas) {
  const Prediction* asked = player() != nullptr && isHidden() ? player()->prediction() : nullptr;
  if (asked == nullptr || asked->buffer.empty() || !player()->isAbout(subject)) return false;
  View& view = workspace_.view();
  view.pointer.reset();
  view.showsHandles = false;
  invisibleButton("guess", canvas);
  const Stage stage = layOutStage(*subject, view, canvas);
  const auto cell = ImGui::IsItemHovered() ? cellUnder(stage, mousePoint()) : std::nullopt;
  if (!cell || subject->plan().buffers[cell->pane->matrix().buffer].name != asked->buffer) return true;
  ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (!ImGui::IsItemActive()) return true;
  const ByteAddress address{cell->pane->matrix().buffer, cell->offset};
  const bool wasMarked = std::erase(view.guessed, address) > 0;
  // The first cell of a drag decides whether it marks cells or clears them.
  if (ImGui::IsItemActivated()) isMarking_ = !wasMarked;
  if (isMarking_) view.guessed.push_back(address);
  return true;
}

void Classroom::outlineControl() const {
  const LessonPage* page = player() != nullptr ? player()->page() : nullptr;
  if (page == nullptr || !widgetMemory().places.contains(page->pointsAt)) return;
  const Box box = widgetMemory().places.at(page->pointsAt).grown(4);
  ImGui::GetForegroundDrawList()->AddRect(vectorOf(box.corner()), vectorOf({box.right, box.bottom}),
                                          packed(theme().highlight), 8, 0, 4);
}

void Classroom::openCourse() {
  const auto make = [this] {
    if (const auto opened = author_.open(*workspace_.snapshot()); !opened) return workspace_.report(opened);
    const auto save = std::bind_front(&Classroom::saveAsLesson, this);
    showDialog(
        {tr("author.heading"), [this, save] { return author_.draw(workspace_.document().scene(), save); }, 1000});
  };
  const auto edit = [this](const std::string& id) { id.empty() ? authoring.chooseAndEdit() : authoring.edit(id); };
  showCourse(settings_, files_.dialog, std::bind_front(&Classroom::start, this), edit, make);
}

// Checking a draft runs its pages, some of them at other sizes, which can be new instances of a template.
void Classroom::saveAsLesson(const LessonDraft& draft) {
  const Scene& scene = workspace_.document().scene();
  const auto check = [scene, draft](const Backends& backends, const std::stop_token& /*stop*/) {
    return withLesson(scene, draft, backends);
  };
  const auto save = [this](const Scene& lesson, const std::string& path) {
    if (auto saved = saveScene(lesson, path); !saved) return saved;
    // The file has all of the open scene, so there is nothing to ask about.
    workspace_.substitute(lesson, 0, Workspace::History::Clear);
    return files_.open(path);
  };
  workspace_.report(workspace_.compiling.run(check, [this, save](const Result<Scene>& lesson) {
    author_.refusal = lesson ? "" : lesson.error();
    // The file dialog takes the place of the author's.
    if (lesson) files_.dialog.open({tr("dialog.save_title"), "lesson.json", {".json"}}, std::bind_front(save, *lesson));
    return Done{};
  }));
}

}  // namespace pitchlab
