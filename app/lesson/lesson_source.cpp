#include "app/lesson/lesson_source.hpp"

#include <algorithm>

#include "core/base/encoding.hpp"

namespace pitchlab {
namespace {

bool hasOwnControl(std::string_view key) { return key == "step" || key == "text" || key == "answer" || key == "hints"; }

std::string jsonText(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

Result<LessonSource> LessonSource::of(Scene scene) {
  if (!hasLesson(scene)) return Failure{tr("lesson.none")};
  const auto field = std::ranges::find(scene.unknown, kLessonField, &UnknownField::key);
  Json json = Json::parse(field->json);
  scene.unknown.erase(field);
  const Json& pages = json["pages"];
  if (!pages.is_array() || !std::ranges::all_of(pages, [](const Json& page) { return page.is_object(); }))
    return Failure{tr("place.field", "pages", tr("lesson.wrong_form"))};
  if (json.contains("challenge") && !json["challenge"].is_object())
    return Failure{tr("place.field", "challenge", tr("lesson.wrong_form"))};
  LessonSource source{std::move(scene), std::move(json)};
  if (source.pageCount() == 0) source.addPage(0);
  return source;
}

Scene LessonSource::toScene() const {
  Scene whole = scene;
  // Indented to its place in the file, for those who go on by hand.
  whole.unknown.push_back({"", std::string(kLessonField), replaced(jsonText(json, 2), {{"\n", "\n  "}})});
  return whole;
}

size_t LessonSource::addPage(size_t after) {
  const size_t index = std::min(after + 1, pageCount());
  Json& pages = json["pages"];
  Json page{{"step", 1}};
  for (const char* key : {"step", "with", "view"}) {
    if (index > 0 && pages[index - 1].contains(key)) page[key] = pages[index - 1][key];
  }
  page["text"] = "";
  pages.insert(pages.begin() + static_cast<ptrdiff_t>(index), page);
  return index;
}

size_t LessonSource::addChallenge() {
  if (json.contains("challenge")) return pageCount();
  json["challenge"] = {{"text", ""},
                       {"step", std::max<size_t>(scene.steps.size(), 1)},
                       {"goal", Json::array()},
                       {"sizes", Json::array()},
                       {"start", Json::object()},
                       {"solution", Json::object()}};
  return pageCount();
}

size_t LessonSource::movePage(size_t from, size_t to) {
  if (isChallenge(from) || isChallenge(to)) return from;
  Json& pages = json["pages"];
  const Json page = pages[from];
  pages.erase(from);
  pages.insert(pages.begin() + static_cast<ptrdiff_t>(to), page);
  return to;
}

size_t LessonSource::remove(size_t index) {
  if (isChallenge(index)) {
    json.erase("challenge");
  } else if (pageCount() > 1) {
    json["pages"].erase(index);
  }
  return std::min(index, pageCount() - 1);
}

Json LessonSource::onlyPart(size_t index) const {
  Json only = json;
  // The numbers in these are those of the first page.
  if (index > 0) only["title"] = only["question"] = "";
  if (!isChallenge(index)) only.erase("challenge");
  // A lesson cannot be read without a page.
  const Json blank{{"step", 1}, {"text", ""}};
  only["pages"] = Json::array({isChallenge(index) ? blank : json.at("pages").at(index)});
  return only;
}

std::string versionOf(const Json& text, Language language) {
  if (text.is_string()) return language == Language::English ? text.get<std::string>() : "";
  const std::string code(codeOf(language));
  return text.contains(code) && text[code].is_string() ? text[code].get<std::string>() : "";
}

void setVersion(Json& text, Language language, const std::string& version) {
  if (!text.is_object() && language == Language::English) {
    text = version;
    return;
  }
  if (!text.is_object()) {
    const std::string english = versionOf(text, Language::English);
    text = Json::object();
    if (!english.empty()) text[std::string(codeOf(Language::English))] = english;
  }
  const std::string code(codeOf(language));
  text[code] = version;
  if (version.empty()) text.erase(code);
}

Language languageToEdit(const Json& text) {
  for (const Language each :
       {language(), Language::English, Language::SimplifiedChinese, Language::TraditionalChinese}) {
    if (!versionOf(text, each).empty()) return each;
  }
  return language();
}

std::string otherFieldsOf(const Json& part) {
  std::vector<std::string> lines;
  for (const auto& [key, value] : part.items()) {
    if (!hasOwnControl(key)) lines.push_back(jsonText(key) + ": " + jsonText(value));
  }
  return joined(lines, ",\n");
}

Result<Done> setOtherFields(Json& part, std::string_view text) {
  const auto given = catchInputError([&] { return parseSceneJson("{" + std::string(text) + "}"); });
  if (!given) return Failure{given.error()};
  // Fields keep their order.
  Json changed = Json::object();
  for (const auto& [key, value] : part.items()) {
    if (hasOwnControl(key) || given->contains(key)) changed[key] = value;
  }
  for (const auto& [key, value] : given->items()) {
    if (hasOwnControl(key)) return Failure{tr("authoring.has_own_field", key)};
    changed[key] = value;
  }
  part = std::move(changed);
  return Done{};
}

}  // namespace pitchlab
