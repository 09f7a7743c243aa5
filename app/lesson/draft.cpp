#include "app/lesson/draft.hpp"

#include "app/lesson/check.hpp"
#include "app/lesson/narration.hpp"
#include "core/base/numbers.hpp"
#include "core/document/subject_running.hpp"
#include "core/engine/module/module.hpp"
#include "core/scene/json_parser.hpp"
#include "core/scene/scene_file.hpp"

namespace pitchlab {
namespace {

// A define may be a template's argument, so a new size can take compiling.
bool breaksNoRule(const Scene& scene, Compiler& compiler) {
  const auto plan = planScene(withCompiledSource(scene, compiler));
  return plan &&
         std::ranges::none_of(plan->steps, [](const PlannedStep& step) { return step.verdict.problem.has_value(); });
}

// A challenge's sizes: the scene's own, and one with each define doubled that can be without breaking a rule. There are
// two passes, since one define may only be able to grow after another has.
Json sizesOf(const Scene& scene, Compiler& compiler) {
  Json own = Json::object();
  Json other = Json::object();
  Scene grown = scene;
  for (int pass = 0; pass < 2; ++pass) {
    for (const Define& define : scene.defines) {
      const auto value = parseInteger(define.expression);
      const std::string doubled = std::to_string(saturatingMultiply(value.value_or(0), 2));
      if (!value || !breaksNoRule(atSize(grown, {{define.name, doubled}}), compiler)) continue;
      grown.define(define.name, doubled);
      own[define.name] = *value;
      other[define.name] = *value * 2;
    }
  }
  return other.empty() ? Json::array() : Json::array({own, other});
}

// The challenge starts from the chosen mistake, and its goal is the buffer that the step writes.
Json challengeJson(const Scene& scene, const LessonDraft& draft, Compiler& compiler) {
  const Plan plan = required(planScene(scene));
  const auto goal = plan.steps[draft.step].writtenBuffer();
  if (!draft.start || !goal) throw InputError(tr("author.no_start"));
  const Json steps = Json::parse(sceneToJson(draft.start->scene))["steps"];
  Json changed = Json::object();
  for (size_t step = 0; step < scene.steps.size(); ++step) {
    if (draft.start->scene.steps[step] != scene.steps[step]) changed[std::to_string(step + 1)] = steps[step];
  }
  return {{"text", draft.challenge},
          {"step", draft.start->step + 1},
          {"goal", {plan.buffers[*goal].name}},
          {"sizes", sizesOf(scene, compiler)},
          {"start", {{"steps", changed}}},
          {"hints", draft.hint.empty() ? Json::array() : Json::array({draft.hint})}};
}

// "{7=d[1][2]}", with every channel. What is no cell is refused with one that is.
std::string statementOfCell(const std::string& cell, const Subject& subject) {
  if (!catchInputError([&] { return valueOfCell(subject.trace(), cell); })) {
    const std::vector<BufferId> shown = subject.shownBuffers();
    const std::string name = shown.empty() ? "d" : excerpt(subject.plan().buffers[shown.back()].name);
    throw InputError(tr("place.field", tr("author.predict"), tr("guessing.no_cell", excerpt(cell), name + "[0][0]")));
  }
  return "{" + valueOf({",", false, cell}, subject) + "=" + cell + "}";
}

// Adds the slider and the prediction to the page of the draft's step.
void addToOwnPage(Json& page, const Scene& scene, const LessonDraft& draft, const Backends& backends) {
  if (const Define* define = scene.findDefine(draft.slider)) {
    const int64_t value = std::clamp<int64_t>(parseInteger(define->expression).value_or(1), 1, 1 << 30);
    const auto end = [&](int64_t wanted) {
      const Scene resized = atSize(scene, {{draft.slider, std::to_string(wanted)}});
      return planScene(withCompiledSource(resized, *backends.compiler)) ? wanted : value;
    };
    if (end(1) == end(value * 2)) throw InputError(tr("author.cannot_slide", excerpt(draft.slider)));
    page["sliders"] = Json::array({{{"define", draft.slider}, {"from", end(1)}, {"to", end(value * 2)}}});
  }
  if (draft.predictedCell.empty()) return;
  const Subject subject = required(runSubject({scene, draft.step, {}}, backends.modelOnly()));
  const std::string value = statementOfCell(draft.predictedCell, subject);
  const std::string cell = "`" + draft.predictedCell + "`";
  page["answer"] = sentences({tr("author.answer", cell, value), page["text"]});
  page["text"] = tr("author.ask", cell);
  page["predict"] = {{"value", draft.predictedCell}};
}

Json lessonJsonOf(const Scene& scene, const LessonDraft& draft, const Backends& backends) {
  if (trimmed(draft.title).empty() || trimmed(draft.question).empty()) throw InputError(tr("author.needs_title"));
  Json lesson{{"title", draft.title}, {"question", draft.question}, {"pages", Json::array()}};
  for (size_t step = 0; step < scene.steps.size(); ++step) {
    Json page{{"step", step + 1}, {"text", draft.narration.at(step)}};
    if (step == draft.step) addToOwnPage(page, scene, draft, backends);
    if (page.size() > 2 || !draft.narration[step].empty()) lesson["pages"].push_back(page);
  }
  if (!draft.challenge.empty()) lesson["challenge"] = challengeJson(scene, draft, *backends.compiler);
  return lesson;
}

}  // namespace

std::vector<Mistake> startsFor(const Scene& scene, size_t step) {
  const auto plan = planScene(scene);
  std::vector<Mistake> mistakes = plan ? mistakesFor(scene, *plan, step) : std::vector<Mistake>();
  std::erase_if(mistakes, [&](const Mistake& each) { return each.scene.steps.size() != scene.steps.size(); });
  return mistakes;
}

Result<Scene> withLesson(Scene scene, const LessonDraft& draft, const Backends& backends) try {
  const std::string json = lessonJsonOf(scene, draft, backends).dump(-1, ' ', false, Json::error_handler_t::replace);
  std::erase_if(scene.unknown, [](const UnknownField& field) { return field.key == kLessonField; });
  scene.unknown.push_back({"", std::string(kLessonField), json});
  const std::vector<std::string> faults = faultsOf(required(readLesson(scene)), false, backends.modelOnly());
  if (!faults.empty()) return Failure{faults.front()};
  return scene;
} catch (const InputError& error) {
  return Failure{error.what()};
}

}  // namespace pitchlab
