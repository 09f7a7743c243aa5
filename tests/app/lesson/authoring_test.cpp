#include "app/figure/local_title.hpp"
#include "app/lesson/course.hpp"
#include "app/lesson/draft.hpp"
#include "app/lesson/guess.hpp"
#include "app/lesson/narration.hpp"
#include "app/lesson/part_check.hpp"
#include "core/document/subject_running.hpp"
#include "core/scene/scene_file.hpp"
#include "tests/support/scenes.hpp"

namespace pitchlab {
namespace {

LessonSource shippedSource(const std::string& id) { return must(LessonSource::of(must(loadSceneOfLesson(id)))); }

Scene colourScene() {
  return sceneOf("{'call': 'malloc', 'name': 'h', 'type': 'uchar3', 'shape': [2, 1], 'values': [1, 2, 3, 255, 0, 16]}");
}

TEST(LessonEditing, SavingLosesNothingOfAnyShippedLesson) {
  for (const std::string& id : courseIds()) {
    const LessonSource read = shippedSource(id);
    LessonSource edited = read;
    for (size_t index = 0; index < edited.partCount(); ++index)
      must(setOtherFields(edited.part(index), otherFieldsOf(edited.part(index))));
    const LessonSource saved = must(LessonSource::of(must(parseScene(sceneToJson(edited.toScene())))));
    EXPECT_TRUE(saved.json == read.json && saved.scene == read.scene) << id;
  }
}

TEST(LessonEditing, ATextKeepsItsOtherLanguages) {
  Json text = "one";
  setVersion(text, Language::TraditionalChinese, "一");
  setVersion(text, Language::English, "two");
  EXPECT_EQ(text.dump(), R"({"en":"two","zh-Hant":"一"})");
  setVersion(text, Language::English, "");
  EXPECT_EQ(languageToEdit(text), Language::TraditionalChinese);
}

TEST(LessonEditing, OtherFieldsThatCannotBeReadChangeNothing) {
  Json page = Json::parse(R"({"step": 1, "later": [1], "text": "t"})");
  const Json before = page;
  for (const char* typed : {"\"later\": [1", "\"step\": 2", "7"}) EXPECT_FALSE(setOtherFields(page, typed)) << typed;
  EXPECT_EQ(page.dump(), before.dump());
  must(setOtherFields(page, "\"race\": true"));
  EXPECT_EQ(page.dump(), R"({"step":1,"text":"t","race":true})");
}

TEST(LessonEditing, EachPartHasItsOwnFaults) {
  LessonSource source = shippedSource("03-one-line-of-bytes");
  source.part(0)["step"] = 99;
  source.part(1)["text"] = "{7=1+1}";
  const size_t challenge = source.pageCount();
  source.part(challenge)["start"] = source.part(challenge).value("solution", Json::object());
  const auto faultsAt = [&](size_t index) { return checkPart(source, index, testBackends()).faults; };
  EXPECT_THAT(faultsAt(0), ElementsAre(testing::StartsWith("step: ")));
  EXPECT_THAT(faultsAt(1), ElementsAre("1+1 is 2, not 7"));
  EXPECT_THAT(faultsAt(2), IsEmpty());
  EXPECT_THAT(faultsAt(challenge), ElementsAre("the start passes already"));
}

TEST(LessonTitles, EveryPageHasItsLessonsTitleInChinese) {
  const LanguageScope chinese(Language::SimplifiedChinese);
  for (const std::string& id : courseIds()) {
    const Lesson lesson = must(loadLesson(id));
    for (const LessonPage& page : lesson.pages) EXPECT_EQ(localTitleOf(page.scene), plainTextOf(lesson.title)) << id;
  }
}

TEST(Guess, ACellTakesANumberForEachChannel) {
  const Subject subject = must(runSubject({colourScene(), 0, {}}, testBackends()));
  const Prediction asked{"h[0][1]", "", {}};
  for (const char* typed : {"255, 0, 16", "(255 0 16)", "{0xff,0,0x10}", "２５５，０，１６"}) {
    EXPECT_EQ(complaintAbout(typed, channelsAskedFor(asked, subject.trace())), "") << typed;
    EXPECT_TRUE(isRightGuessOf(typed, asked, subject, {})) << typed;
  }
  for (const char* typed : {"255", "255, 0, 17", "?", "255, 0, 16, 0"})
    EXPECT_FALSE(isRightGuessOf(typed, asked, subject, {})) << typed;
  EXPECT_EQ(valueOf({"1, 1, 1", false, "h[0][1]"}, subject), "255, 0, 16");
  EXPECT_EQ(valueOf({"1", false, "h[0][1]"}, subject), "255");
}

TEST(Guess, WhatIsNoGuessIsToldWhatWouldBeOne) {
  for (const char* typed : {"red", "1 2", "0,5", ",", "1e"}) EXPECT_THAT(complaintAbout(typed, 1), HasSubstr("0.25"));
  for (const char* typed : {"", "?", "？", "-1.5f"}) EXPECT_EQ(complaintAbout(typed, 1), "") << typed;
  EXPECT_THAT(complaintAbout("255", 3), HasSubstr("1, 2, 3"));
}

TEST(Guess, AnAuthorsWrongCellIsToldARightOne) {
  LessonDraft draft;
  draft.title = draft.question = "t";
  draft.narration = {"n"};
  for (const char* cell : {"h", "7", "h[", "h[9][9]", "g[0][0]", "size h", "h(0,1)"}) {
    draft.predictedCell = cell;
    EXPECT_THAT(errorOf(withLesson(colourScene(), draft, testBackends())),
                AllOf(HasSubstr("Predict: "), HasSubstr("such as h[0][0]")));
  }
  draft.predictedCell = "h[0][1]";
  const Lesson lesson = must(readLesson(must(withLesson(colourScene(), draft, testBackends()))));
  EXPECT_THAT(plainTextOf(lesson.pages.front().answer), HasSubstr("holds 255, 0, 16."));
}

}  // namespace
}  // namespace pitchlab
