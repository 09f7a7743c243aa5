#include "app/lesson/check.hpp"
#include "app/lesson/course.hpp"
#include "app/lesson/judge.hpp"
#include "tests/support/scenes.hpp"

namespace pitchlab {
namespace {

Challenge shippedChallenge(const std::string& id) {
  return must(withCompiledScenes(must(loadLesson(id)), testCompiler()).challenge);
}

// Of the solution, with another text in its source.
std::string verdictOnEdit(const Challenge& challenge, const std::string& old, const std::string& fresh) {
  Scene attempt = challenge.solution;
  for (std::string& line : attempt.source) {
    if (const size_t at = line.find(old); at != std::string::npos) line.replace(at, old.size(), fresh);
  }
  return judge(challenge, compiled(attempt), testBackends()).text;
}

TEST(Challenge, ARightResultThatBreaksALimitIsToldWhich) {
  for (const auto& [id, says] :
       {std::pair("17-coalescing",
                  "It takes 64 sectors, and the limit is 32. Global loads on line 5 cost 2× the ideal."),
        {"20-bank-conflicts", "Shared loads on line 9 cost 8× the ideal."},
        {"22-shuffles", "uses shared memory"},
        {"25-tiled-product", "Fetch a value once"},
        {"27-streams", "No copy can run while a kernel does"}}) {
    const Challenge challenge = shippedChallenge(id);
    EXPECT_THAT(judge(challenge, challenge.start, testBackends()).text,
                AllOf(HasSubstr("The result is right."), HasSubstr(says)));
  }
}

TEST(Challenge, AFormulaForTheResultDoesNotPass) {
  EXPECT_THAT(verdictOnEdit(shippedChallenge("17-coalescing"), "2*in[row*w + col]", "2*i"),
              HasSubstr("not with others in h"));
}

TEST(Challenge, NorDoesLeavingOutWhatItIsAbout) {
  Challenge challenge = shippedChallenge("17-coalescing");
  const auto verdictWith = [&](const char* limits) {
    challenge.limits = runLimitsFromJson(Json::parse(limits));
    return judge(challenge, challenge.solution, testBackends()).text;
  };
  EXPECT_THAT(verdictWith(R"({"shared": true})"), HasSubstr("has to use shared memory"));
  EXPECT_THAT(verdictWith(R"({"calls": ["launch", "cudaMallocManaged"]})"), HasSubstr("has to use cudaMallocManaged"));
  EXPECT_THAT(verdictWith(R"({"sectors": "W*H/4 - 1"})"), HasSubstr("the limit is 31"));
}

TEST(Challenge, AForbiddenKindFailsEvenAsANote) {
  Challenge challenge = shippedChallenge("20-bank-conflicts");
  challenge.limits = runLimitsFromJson(Json::parse(R"({"no": ["warning"]})"));
  EXPECT_TRUE(judge(challenge, challenge.start, testBackends()).hasPassed);
  challenge.limits.forbidden = {FindingKind::BankConflict};
  EXPECT_THAT(judge(challenge, challenge.start, testBackends()).text, HasSubstr("allows no bank-conflict"));
}

TEST(RunLimits, AreWrittenAsTheyAreReadAndBadOnesAreRefused) {
  const Json json = Json::parse(R"({"no": ["race", "warning"], "sectors": "solution", "wavefronts": "N/2",
      "calls": ["launch"], "overlap": true, "shared": true})");
  EXPECT_EQ(runLimitsToJson(runLimitsFromJson(json)), json);
  for (const auto& [text, says] : {std::pair(R"({"sector": 1})", "\"sector\" is not one of"),
                                   {R"({"no": "race"})", "no: expected a list"},
                                   {R"({"sectors": -1})", "sectors: expected a number"},
                                   {R"({"calls": ["lunch"]})", "no call named lunch"}}) {
    const Json bad = Json::parse(text);
    EXPECT_THAT(errorOf(catchInputError([&] { return runLimitsFromJson(bad); })), HasSubstr(says));
  }
}

TEST(LaunchFacts, AWrongOneIsAFault) {
  Lesson lesson = must(loadLesson("21-reduction"));
  lesson.challenge.reset();
  lesson.pages.resize(1);
  LessonPage& page = lesson.pages.front();
  for (const auto& [statement, says] : {std::pair("{0=s[2]}", "is 4, not 0"),
                                        {"{0=block active}", "is 16, not 0"},
                                        {"{0=block barriers}", "is 5, not 0"},
                                        {"{0=sectors loads}", "is 4, not 0"},
                                        {"{0=worst sectors loads}", "is 2, not 0"},
                                        {"{0=sectors loads 3}", "Step 3 is no launch"}}) {
    page.text = {{statement}};
    EXPECT_THAT(faultsOf(lesson, false, testBackends()), ElementsAre(HasSubstr(says)));
  }
  page.view.moment = "line 99";
  EXPECT_THAT(faultsOf(lesson, false, testBackends()), ElementsAre(HasSubstr("99")));
}

}  // namespace
}  // namespace pitchlab
