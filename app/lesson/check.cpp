#include "app/lesson/check.hpp"

#include <cctype>
#include <set>

#include "app/lesson/judge.hpp"
#include "app/lesson/launch_facts.hpp"
#include "app/lesson/narration.hpp"
#include "app/view/grid/hidden_result.hpp"
#include "app/view/traffic/traffic_board.hpp"
#include "core/base/numbers.hpp"
#include "core/document/subject_running.hpp"

namespace pitchlab {
namespace {

// A number that is no part of a name such as tex2D or 2D.
bool hasBareNumber(std::string_view text) {
  const auto isNamePart = [&](size_t at) {
    return at < text.size() && (std::isalpha(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  constexpr std::string_view kDigits = "0123456789";
  for (size_t at = text.find_first_of(kDigits); at != std::string_view::npos;) {
    const size_t end = text.find_first_not_of(kDigits, at);
    if (!isNamePart(at - 1) && !isNamePart(end)) return true;
    at = text.find_first_of(kDigits, end);
  }
  return false;
}

// Gathers a lesson's faults. One that ends the checking of a page, such as a scene that cannot run, does not keep the
// other pages from being checked.
struct Checker {
  bool isStrict;
  Backends backends;
  std::string place = {};
  std::vector<std::string> faults = {};
  // Of the page that is being checked.
  InsideView inside = {};

  void fault(const std::string& text) { faults.push_back(tr("place.field", place, text)); }

  void attempt(const std::string& where, const std::function<void()>& work) try {
    place = where;
    work();
  } catch (const InputError& error) {
    fault(error.what());
  }

  // Runs a step as the player would.
  Subject show(const SubjectRequest& request) {
    Subject subject = required(runSubject(request, backends));
    if (const auto failure = whyNotBuildable(subject.plan())) fault(failure->message);
    for (const std::string& disagreement : subject.trace().disagreements) fault(disagreement);
    return subject;
  }

  // The window passes over a moment or a line that the step lacks, so here is where the author learns of it.
  std::shared_ptr<const Subject> showView(const Scene& scene, size_t step, const FigureSpec& view) {
    auto subject =
        std::make_shared<const Subject>(show({scene, step, view.probe, view.allAddressModes, {}, view.sideBySide}));
    inside = looksInside(view) ? threadsInside(view, subject, *backends.compiler).inside : InsideView();
    if (!view.traffic.isOpen) return subject;
    const LaunchTraffic* traffic = trafficOnShow(*subject);
    if (traffic == nullptr) throw InputError(tr("traffic.needs_launch", static_cast<int64_t>(step) + 1));
    const LineTraffic* chosen = chosenLineOf(*traffic, view.traffic);
    if (view.traffic.line > 0 && (chosen == nullptr || chosen->line() != view.traffic.line))
      fault(tr("traffic.no_such_line", view.traffic.line));
    return subject;
  }

  // Every number that a text states must be what the run gives. A strict check also wants no number without its
  // expression, and the same statements in every language.
  void checkText(const LessonText& text, const Subject& subject) {
    std::set<std::set<std::string>> stated;
    for (const std::string& version : text.versions) {
      std::set<std::string> statements;
      for (const Phrase& phrase : phrasesOf(version)) {
        if (isStrict && !phrase.isCode && phrase.expression.empty() && hasBareNumber(phrase.text))
          fault(tr("lesson.bare_number", excerpt(phrase.text)));
        if (phrase.expression.empty()) continue;
        statements.insert(phrase.expression);
        if (const std::string value = valueOf(phrase, subject, inside); value != phrase.text)
          fault(tr("lesson.wrong_number", excerpt(phrase.expression), value, excerpt(phrase.text)));
      }
      stated.insert(statements);
    }
    const bool lacksOne = !text.isEmpty() && std::ranges::any_of(text.versions, &std::string::empty);
    if (isStrict && (lacksOne || stated.size() > 1)) fault(tr("lesson.languages_differ", excerpt(text.get())));
  }

  void checkPrediction(const Prediction& prediction, const LessonPage& page, const Subject& subject) {
    if (page.answer.isEmpty()) fault(tr("lesson.no_answer"));
    if (!prediction.number.empty()) {
      const std::string value = valueOf({"", false, prediction.number}, subject, inside);
      if (value != "?" && !parseReal(value)) fault(tr("lesson.no_number", excerpt(prediction.number), value));
      return;
    }
    if (!prediction.cell.empty()) {
      // Throws if there is no such cell.
      valueOfCell(subject.trace(), prediction.cell);
      return;
    }
    const BufferId id = matrixNamed(subject.trace(), prediction.buffer).buffer;
    const auto isItsPane = [&](const Pane& pane) { return pane.buffer == id && isResult(subject, pane); };
    if (cellsAskedFor(prediction, subject.trace()).empty() || std::ranges::none_of(subject.panes, isItsPane))
      fault(tr("lesson.nothing_to_click", excerpt(prediction.buffer)));
  }

  // The numbers in the title and the question are those of the first page.
  void checkPage(const Lesson& lesson, const LessonPage& page) {
    const auto shown = showView(page.scene, page.step, page.view);
    const Subject& subject = *shown;
    checkText(page.text, subject);
    checkText(page.answer, subject);
    if (page.prediction) checkPrediction(*page.prediction, page, subject);
    for (const Slider& slider : page.sliders) {
      for (const int64_t end : {slider.from, slider.to})
        show({slider.movedTo(page.scene, page.step, end), page.step, {}});
    }
    if (&page != &lesson.pages.front()) return;
    checkText(lesson.title, subject);
    checkText(lesson.question, subject);
  }

  void checkChallenge(const Challenge& challenge) {
    for (const std::vector<Define>& size : challenge.sizes) {
      for (const Scene* scene : {&challenge.start, &challenge.solution})
        show({atSize(*scene, size), scene->steps.size() - 1, {}});
    }
    const auto shown = showView(challenge.solution, challenge.step, challenge.view);
    const Subject& solved = *shown;
    checkText(challenge.text, solved);
    checkText(challenge.answer, solved);
    for (const LessonText& hint : challenge.hints) checkText(hint, solved);
    // The solution must pass, and the start must not.
    if (const Judgement own = judge(challenge, challenge.solution, backends); !own.hasPassed) fault(own.text);
    for (const Finding& finding : solved.diagnosis->findings) {
      if (isStrict && finding.severity == Severity::Error) fault(finding.message);
    }
    if (judge(challenge, challenge.start, backends).hasPassed) fault(tr("lesson.start_passes"));
    for (int64_t number = 1; const Scene& choice : challenge.wrongChoices) {
      // Reports one that does not compile.
      const Scene compiled = show({choice, challenge.step, {}}).request.scene;
      if (judge(challenge, compiled, backends).hasPassed) fault(tr("lesson.choice_passes", number));
      ++number;
    }
  }
};

}  // namespace

std::vector<std::string> faultsOf(const Lesson& lesson, bool isStrict, const Backends& backends) {
  const Lesson compiled = withCompiledScenes(lesson, *backends.compiler);
  Checker checker{isStrict, backends};
  for (int64_t number = 1; const LessonPage& page : compiled.pages)
    checker.attempt(tr("lesson.page_number", number++), [&] { checker.checkPage(compiled, page); });
  const std::optional<Challenge>& challenge = compiled.challenge;
  if (challenge) checker.attempt("challenge", [&] { checker.checkChallenge(*challenge); });
  const bool predicts =
      std::ranges::any_of(lesson.pages, [](const LessonPage& page) { return page.prediction.has_value(); });
  const bool challenges = challenge && !challenge->hints.empty() && challenge->sizes.size() > 1;
  if (isStrict && !(predicts && challenges)) checker.faults.push_back(tr("lesson.incomplete"));
  return checker.faults;
}

}  // namespace pitchlab
