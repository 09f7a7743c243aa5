#include "app/ui/shell/lesson_player.hpp"

#include "app/lesson/guess.hpp"
#include "app/lesson/launch_facts.hpp"
#include "app/lesson/narration.hpp"
#include "app/lesson/slides/slide.hpp"
#include "app/ui/shell/shown_view.hpp"
#include "core/document/subject_running.hpp"

namespace pitchlab {
namespace {

auto runOnModel(Scene scene, const Backends& backends) {
  return [scene = std::move(scene), backends](const std::stop_token& stop) {
    return std::make_shared<const Trace>(required(runScene(scene, backends.modelOnly(), {stop})).trace);
  };
}

bool isWrittenAfter(const Trace& trace, const std::string& buffer, size_t step) {
  for (size_t later = step + 1; later < trace.plan.steps.size(); ++later) {
    for (const BufferId id : trace.buffersChangedAt(later)) {
      if (trace.plan.buffers[id].name == buffer) return true;
    }
  }
  return false;
}

}  // namespace

LessonPlayer::LessonPlayer(std::string id, Lesson lesson, size_t page, Workspace& workspace, Settings& settings)
    : id_(std::move(id)), lesson_(std::move(lesson)), workspace_(workspace), settings_(settings) {
  if (page < lesson_.pageCount()) index_ = page;
  workspace_.substitute(sceneOfPage(), stepOfPage(), Workspace::History::Clear);
  workspace_.selection.wantsCodeColumn = lesson_.hasCodeBeside;
  reset();
}

bool LessonPlayer::isAbout(const Subject* subject) const {
  return subject != nullptr && workspace_.isShownBy(*subject) && subject->request.step == stepOfPage() &&
         !subject->request.rowsDone;
}

// Opens the scene as the page wants it seen, and clears what the learner did on the page before.
void LessonPlayer::show(const Scene& scene) {
  workspace_.substitute(scene, stepOfPage(), Workspace::History::Keep);
  const FigureSpec& wanted = viewOfPage();
  showAsFigure(workspace_, stepOfPage(), wanted);
  const auto open = workspace_.snapshot();
  if (open->hasSteps() && isAboutRows(open->plan, open->step)) workspace_.selection.showsMap = false;
  workspace_.updateView();

  View& view = workspace_.view();
  goesToMoment_ = looksInside(wanted);
  lookedInto_.reset();
  insideRun_.cancel();
  inside_ = {};
  followInside(open->scene);
  view.guessed.clear();
  isRevealed = showsAnswer = false;
  guess.clear();

  // A lesson without a challenge is solved by reaching its last page.
  settings_.pages[id_] = index_;
  if (index_ + 1 == lesson_.pages.size() && !lesson_.challenge) settings_.solved.insert(id_);
  if (challenge() != nullptr && !goal_)
    solutionRun_.start(runOnModel(challenge()->solution, workspace_.compiling.backends()));
}

// A moment has a name, and only running the block tells which one that is. Edits run it again, for the text's numbers.
void LessonPlayer::followInside(const Scene& scene) {
  if (looksInside(viewOfPage()) && lookedInto_ != scene) {
    const SubjectRequest request{lookedInto_.emplace(scene), stepOfPage(), {}};
    const Backends backends = workspace_.compiling.backends().modelOnly();
    insideRun_.start([request, backends, view = viewOfPage()](const std::stop_token& stop) {
      if (request.step >= request.scene.steps.size()) return ThreadView();
      auto subject = std::make_shared<const Subject>(required(runSubject(request, backends, {}, stop)));
      return threadsInside(view, std::move(subject), *backends.compiler, stop);
    });
  }
  const auto found = insideRun_.take();
  if (!found) return;
  inside_ = *found ? (*found)->inside : InsideView();
  if (!std::exchange(goesToMoment_, false) || !*found) return;
  if (workspace_.tab() != tab_ || workspace_.snapshot()->step != stepOfPage()) return;
  goToMoment(workspace_.view().threads, **found);
}

void LessonPlayer::goTo(size_t index) {
  const Scene before = sceneOfPage();
  index_ = std::min(index, lesson_.pageCount() - 1);
  hintsGiven = 0;
  // A prediction and a challenge are about the scene as it was written.
  const bool keepsEdits = page() != nullptr && prediction() == nullptr && sceneOfPage() == before &&
                          workspace_.in(tab_).needsSaving() &&
                          workspace_.snapshot()->mistake != MistakeState::ShowsMistake;
  show(keepsEdits ? workspace_.snapshot()->scene : sceneOfPage());
}

int LessonPlayer::channelsToGuess(const Subject* subject) const {
  const Prediction* asked = prediction();
  if (asked == nullptr || subject == nullptr) return 1;
  const auto channels = catchInputError([&] { return channelsAskedFor(*asked, subject->trace()); });
  return channels ? *channels : 1;
}

std::string LessonPlayer::complaintAboutGuess(const Subject* subject) const {
  return complaintAbout(guess, channelsToGuess(subject));
}

std::optional<Judgement> LessonPlayer::verdictOnGuess(const Subject& subject) const try {
  const Prediction* asked = prediction();
  const std::vector<ByteAddress>& marked = workspace_.view().guessed;
  if (asked == nullptr || (trimmed(guess).empty() && marked.empty())) return std::nullopt;
  Judgement right{true, tr("lesson.guessed_right")};
  if (asked->buffer.empty()) {
    if (const std::string complaint = complaintAboutGuess(&subject); !complaint.empty())
      return Judgement{false, complaint};
    if (isRightGuessOf(guess, *asked, subject, inside_)) return right;
    return Judgement{false, tr("lesson.guessed_wrong", excerpt(guess))};
  }
  const std::vector<ByteAddress> cells = cellsAskedFor(*asked, subject.trace());
  const int64_t found =
      std::ranges::count_if(marked, [&](const ByteAddress& cell) { return std::ranges::count(cells, cell) > 0; });
  const int64_t others = std::ssize(marked) - found;
  if (found == std::ssize(cells) && others == 0) return right;
  return Judgement{false, tr("lesson.guessed_cells", found, std::ssize(cells), others)};
} catch (const InputError& error) {
  return Judgement{false, error.what()};
}

void LessonPlayer::check() {
  if (challenge() == nullptr) return;
  judged_ = workspace_.document().scene();
  judgement_.reset();
  judge_.start(std::bind_front(judge, *challenge(), judged_, workspace_.compiling.backends()));
}

void LessonPlayer::showSolution() {
  if (const Challenge* task = challenge()) show(task->solution);
  showsAnswer = true;
}

void LessonPlayer::catchUp() {
  if (const auto goal = solutionRun_.take(); goal && *goal) goal_ = **goal;
  if (const auto attempt = attemptRun_.take()) attempt_ = *attempt ? **attempt : nullptr;

  // Where the goal is written after the step on show, the picture does not have it, so the learner's scene is run to
  // its end after each edit.
  const Challenge* task = challenge();
  const Scene& scene = workspace_.in(tab_).document().scene();
  followInside(scene);
  if (task != nullptr && goal_ && followed_ != scene && isWrittenAfter(*goal_, task->goal.front(), task->step))
    attemptRun_.start(runOnModel(followed_.emplace(scene), workspace_.compiling.backends()));

  if (const auto judged = judge_.take()) {
    const bool hasPassed = judgement_.emplace(*judged ? **judged : Judgement{false, judged->error()}).hasPassed;
    if (hasPassed) settings_.solved.insert(id_);
    showsAnswer = showsAnswer || (hasPassed && task != nullptr);
  }
  if (judgement_ && (task == nullptr || scene != judged_)) judgement_.reset();
}

}  // namespace pitchlab
