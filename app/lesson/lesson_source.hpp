#pragma once

#include "app/lesson/lesson.hpp"
#include "core/scene/json_parser.hpp"

namespace pitchlab {

// A lesson as its author edits it. It stays JSON, so that whatever the editor has no control for is saved as it was
// read, and so that a lesson with faults can be opened and mended. Its parts are its pages, and then its challenge.
struct LessonSource {
  // Without the lesson.
  Scene scene;
  // An object, whose pages and challenge are objects.
  Json json;

  static Result<LessonSource> of(Scene scene);
  Scene toScene() const;

  size_t pageCount() const { return json.at("pages").size(); }
  size_t partCount() const { return pageCount() + (json.contains("challenge") ? 1 : 0); }
  bool isChallenge(size_t index) const { return index >= pageCount(); }
  Json& part(size_t index) { return isChallenge(index) ? json.at("challenge") : json.at("pages").at(index); }

  // These give the part to show afterwards. A new page follows that part, and starts with its step and its picture.
  size_t addPage(size_t after);
  size_t addChallenge();
  size_t movePage(size_t from, size_t to);
  // The only page stays.
  size_t remove(size_t index);

  // The lesson's JSON with no other part, which is all that the part's check depends on.
  Json onlyPart(size_t index) const;
};

// A text is a string, which counts as English, or an object with a string for each language.
std::string versionOf(const Json& text, Language language);
// Leaves the other languages as they are.
void setVersion(Json& text, Language language, const std::string& version);
// This thread's language if the text has it, and else the first that it has.
Language languageToEdit(const Json& text);

// A part's fields but its step and its texts, one on each line.
std::string otherFieldsOf(const Json& part);
// Puts those of the text in their place. Changes nothing if the text is no such object.
Result<Done> setOtherFields(Json& part, std::string_view text);

}  // namespace pitchlab
