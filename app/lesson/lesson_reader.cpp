#include "app/figure/figure_json.hpp"
#include "app/figure/local_title.hpp"
#include "app/lesson/lesson.hpp"
#include "app/lesson/saved_work.hpp"
#include "core/base/numbers.hpp"
#include "core/scene/scene_file.hpp"

namespace pitchlab {
namespace {

constexpr size_t kMostPages = 200;
constexpr size_t kMostSizes = 8;
constexpr size_t kMostWrongChoices = 4;
constexpr int64_t kLargestSlider = int64_t{1} << 40;

bool isLessonField(const UnknownField& field) { return field.parent.empty() && field.key == kLessonField; }

// Like withPlace, and also for JSON of the wrong type or with a field missing.
template <class Read>
auto within(const std::string& place, const Read& read) try {
  return withPlace(place, read);
} catch (const Json::exception&) {
  throw InputError(tr("place.field", place, tr("lesson.wrong_form")));
}

// An unknown key is refused, since it is most likely a misspelt one.
void expectFields(const Json& json, std::initializer_list<std::string_view> known) {
  expect(json.is_object(), "lesson.an_object");
  for (const auto& item : json.items()) choiceAmong(known, item.key());
}

// Empty if the key is missing.
Json listIn(const Json& json, const char* key, size_t most) {
  Json list = json.value(key, Json::array());
  if (!list.is_array() || list.size() > most)
    throw InputError(tr("lesson.not_a_list", key, static_cast<int64_t>(most)));
  return list;
}

// From a plain string, which is English, or from an object by language code.
LessonText textOf(const Json& json) {
  if (json.is_string()) return {{json.get<std::string>()}};
  expect(json.is_object(), "lesson.a_text");
  LessonText text;
  for (const auto& [code, version] : json.items())
    text.versions.at(choiceAmong(kLanguageCodes, code)) = version.get<std::string>();
  return text;
}

LessonText textIn(const Json& json, const char* key, bool isRequired = true) {
  return within(key, [&] { return isRequired || json.contains(key) ? textOf(json.value(key, Json())) : LessonText(); });
}

size_t stepIn(const Json& json, const Scene& scene) {
  return within("step", [&] { return stepIndexOf(json.at("step").get<int64_t>(), scene); });
}

// Replaces the first occurrence, which may span lines.
void replaceInSource(Scene& scene, const std::string& old, const std::string& fresh) {
  std::vector<std::string> source{joined(scene.source, "\n")};
  const size_t at = source[0].find(old);
  if (at == std::string::npos) throw InputError(tr("lesson.not_in_source", excerpt(old)));
  source[0].replace(at, old.size(), fresh);
  const std::vector<std::string_view> lines = linesOf(source);
  scene.source = {lines.begin(), lines.end()};
}

// The lesson's scene with a page's or a challenge's changes. They are made to its JSON, so that the scene's own reader
// checks the result.
Scene variantOf(const Scene& base, const Json& variant) {
  expectFields(variant, {"define", "steps", "append", "replace"});
  if (variant.empty()) return base;
  Json json = Json::parse(sceneToJson(base));
  if (variant.contains("define")) json["define"].merge_patch(variant["define"]);
  const Json steps = variant.value("steps", Json::object());
  for (const auto& [number, fields] : steps.items()) {
    Json& step = json["steps"][stepIndexOf(parseInteger(number).value_or(0), base)];
    // Fields are merged into the step, unless they make it another call.
    if (fields.contains("call")) step = Json::object();
    step.merge_patch(fields);
  }
  for (const Json& step : listIn(variant, "append", kMostPages)) json["steps"].push_back(step);
  Scene scene = required(parseScene(json.dump()));
  for (const Json& pair : listIn(variant, "replace", kMostPages)) replaceInSource(scene, pair.at(0), pair.at(1));
  return scene;
}

Scene variantIn(const Json& json, const char* key, const Scene& base) {
  return within(key, [&] { return variantOf(base, json.value(key, Json::object())); });
}

Slider sliderOf(const Json& json, const LessonPage& page) {
  expectFields(json, {"define", "field", "from", "to", "by"});
  const bool isField = json.contains("field");
  Slider slider{json.at(isField ? "field" : "define"), isField, json.at("from"), json.at("to"),
                json.value("by", int64_t{1})};
  const auto& parameters = page.scene.steps[page.step].call->parameters;
  const bool exists = isField ? std::ranges::count(parameters, slider.name, &Parameter::path) > 0
                              : page.scene.findDefine(slider.name) != nullptr;
  if (!exists) throw InputError(tr("lesson.nothing_to_slide", excerpt(slider.name)));
  expect(-kLargestSlider < slider.from && slider.from < slider.to && slider.to < kLargestSlider && slider.by > 0 &&
             slider.by < kLargestSlider,
         "lesson.a_range");
  return slider;
}

Prediction predictionOf(const Json& json) {
  expectFields(json, {"value", "cells", "equal", "number"});
  Prediction prediction{json.value("value", ""), json.value("cells", ""), {}, json.value("number", "")};
  const std::array asked{prediction.cell, prediction.buffer, prediction.number};
  expect(std::ranges::count_if(asked, &std::string::empty) == 2, "lesson.a_prediction");
  if (json.contains("equal")) prediction.equal = json["equal"].get<double>();
  return prediction;
}

FigureSpec viewIn(const Json& json) {
  return within("view", [&] { return figureFromJson(json.value("view", Json::object())); });
}

LessonPage pageOf(const Json& json, const Scene& base) {
  expectFields(json, {"step", "text", "with", "view", "sliders", "predict", "answer", "race", "point"});
  LessonPage page;
  page.scene = variantIn(json, "with", base);
  page.step = stepIn(json, page.scene);
  page.text = textIn(json, "text");
  page.answer = textIn(json, "answer", false);
  page.view = viewIn(json);
  for (const Json& slider : listIn(json, "sliders", 3))
    page.sliders.push_back(within("sliders", [&] { return sliderOf(slider, page); }));
  if (json.contains("predict")) page.prediction = within("predict", [&] { return predictionOf(json["predict"]); });
  page.offersRace = json.value("race", false);
  page.pointsAt = json.value("point", "");
  return page;
}

Challenge challengeOf(const Json& json, const Scene& base) {
  expectFields(json, {"text", "step", "goal", "sizes", "start", "solution", "hints", "answer", "inputs", "limits",
                      "view", "wrongChoices"});
  Challenge challenge;
  challenge.text = textIn(json, "text");
  challenge.answer = textIn(json, "answer", false);
  for (const Json& hint : listIn(json, "hints", kMostPages))
    challenge.hints.push_back(within("hints", [&] { return textOf(hint); }));
  challenge.goal = within("goal", [&] { return json.at("goal").get<std::vector<std::string>>(); });
  within("goal", [&] { expect(!challenge.goal.empty(), "lesson.a_goal"); });
  for (const Json& size : listIn(json, "sizes", kMostSizes)) {
    within("sizes", [&] { expect(size.is_object(), "lesson.an_object"); });
    std::vector<Define>& defines = challenge.sizes.emplace_back();
    for (const auto& [name, value] : size.items())
      defines.push_back({name, value.is_string() ? value.get<std::string>() : value.dump()});
  }
  // Without sizes, it is judged at the scene's own.
  if (challenge.sizes.empty()) challenge.sizes.emplace_back();
  challenge.start = atSize(variantIn(json, "start", base), challenge.sizes[0]);
  challenge.solution = atSize(variantIn(json, "solution", base), challenge.sizes[0]);
  challenge.step = stepIn(json, challenge.start);
  challenge.inputs = within("inputs", [&] { return json.value("inputs", std::vector<std::string>()); });
  challenge.limits = within("limits", [&] { return runLimitsFromJson(json.value("limits", Json::object())); });
  challenge.view = viewIn(json);
  for (const Json& pairs : listIn(json, "wrongChoices", kMostWrongChoices)) {
    const Json variant{{"replace", pairs}};
    challenge.wrongChoices.push_back(within("wrongChoices", [&] { return variantOf(challenge.start, variant); }));
  }
  return challenge;
}

Lesson lessonOf(const Json& json, const Scene& base) {
  expectFields(json, {"title", "question", "pages", "challenge", "codeBeside"});
  Lesson lesson{textIn(json, "title"), textIn(json, "question"), {}, {}};
  for (const Json& page : listIn(json, "pages", kMostPages))
    lesson.pages.push_back(
        within(tr("lesson.page_number", std::ssize(lesson.pages) + 1), [&] { return pageOf(page, base); }));
  if (lesson.pages.empty()) throw InputError(tr("lesson.no_pages"));
  if (json.contains("challenge"))
    lesson.challenge = within("challenge", [&] { return challengeOf(json["challenge"], base); });
  lesson.hasCodeBeside = within("codeBeside", [&] { return json.value("codeBeside", false); });
  return lesson;
}

}  // namespace

bool hasLesson(const Scene& scene) {
  const auto field = std::ranges::find_if(scene.unknown, isLessonField);
  return field != scene.unknown.end() && Json::parse(field->json).contains("pages");
}

Result<Lesson> readLesson(const Scene& scene) {
  if (!hasLesson(scene)) return Failure{tr("lesson.none")};
  Scene base = withLessonsTitle(lessonSceneOf(scene));
  std::erase_if(base.unknown, isLessonField);
  const Json json = Json::parse(std::ranges::find_if(scene.unknown, isLessonField)->json);
  return catchInputError([&] { return within("lesson", [&] { return lessonOf(json, base); }); });
}

}  // namespace pitchlab
