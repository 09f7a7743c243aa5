#include "core/scene/scene_file.hpp"

#include <sys/resource.h>

#include <csignal>

#include "core/base/files.hpp"
#include "core/edit/bench.hpp"
#include "core/formats/scene_saving.hpp"
#include "tests/support/scenes.hpp"

namespace pitchlab {
namespace {

std::string problemIn(const std::string& json) {
  const auto scene = parseScene(json);
  return scene ? errorOf(planScene(*scene)) : scene.error();
}

std::string problemInSteps(const std::string& steps, const std::string& defines = "{}") {
  return problemIn(sceneJson(steps, defines));
}

std::string allocations(int count, const std::string& size) {
  std::string steps;
  for (int i = 0; i < count; ++i) {
    steps += std::string(i > 0 ? "," : "") + "{'call': 'cudaMalloc', 'name': 'd" + std::to_string(i) +
             "', 'type': 'int', 'size': " + size + "}";
  }
  return steps;
}

TEST(SceneFile, SyntaxErrorsHaveLineAndColumn) {
  EXPECT_THAT(problemIn("{\"format\": 1,\n \"steps\": [}"), HasSubstr("line 2, column 12: this is not valid JSON"));
  EXPECT_THAT(problemIn(R"({"format": 1, "format": 1})"), HasSubstr("\"format\" is given twice"));
  EXPECT_EQ(problemIn(" \n"), "the file is empty");
  EXPECT_THAT(problemIn("\xFF\xFE{"), HasSubstr("UTF-16"));
}

TEST(SceneFile, OtherErrorsHaveStepAndField) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"{'call': 'cudaMaloc'}", "step 1: Pitchlab knows no call named \"cudaMaloc\""},
      {"{'call': 'launch'}", "step 1 (launch): the field \"kernel\" is missing"},
      {"7", "step 1: expected an object, found 7"},
      {"{'call': 'cudaMalloc', 'name': 'd', 'type': 'int'}", "step 1 (cudaMalloc): the field \"size\" is missing"},
      {allocations(1, "'8/0'"), "step 1 (cudaMalloc): size: division by zero"},
      {allocations(1, "-4"), "size: it comes to -4"},
      {allocations(1, "2.5"), "size: expected a whole number"},
      {allocations(1, "4") + "," + allocations(1, "4"), "step 2 (cudaMalloc): name: the name d0 is already in use"},
      {"{'call': 'cudaFree', 'devPtr': 'q'}",
       "devPtr: q is neither memory that an earlier step allocates nor a symbol"},
      {"{'call': 'malloc', 'name': 'h', 'type': 'int', 'shape': [2], 'values': [1]}",
       "has 1 scalars, and the shape and type need 2"},
      {"{'call': 'malloc', 'name': 'h', 'type': 'int', 'shape': [2], 'values': [1, 'x']}",
       "values: item 2: expected a number"},
      {"{'call': 'malloc', 'name': 'h', 'type': 'int', 'shape': [1, 1, 1, 1]}", "shape: the list is too long"},
      {"{'call': 'tex2D', 'name': 'o', 'tex': 't', 'at': [[1]]}", "at: item 1: tex2D takes a list of 2 numbers"},
      {"{'call': 'cudaMemcpy3D', 'kind': 'up'}", "kind: \"up\" is none of cudaMemcpyHostToHost"}};
  for (const auto& [steps, message] : cases) EXPECT_THAT(problemInSteps(steps), HasSubstr(message));
}

TEST(SceneFile, ADefineIsCheckedEvenIfUnused) {
  EXPECT_EQ(problemInSteps("", "{'A': 'A'}"), "in the define A: the definition is circular: A → A");
  EXPECT_EQ(problemInSteps("", "{'A': '1/0'}"), "in the define A: division by zero");
}

TEST(SceneFile, ANewerFormatIsRefusedByName) {
  EXPECT_THAT(problemIn(R"({"steps": [{"call": "future"}], "format": 2})"),
              HasSubstr("format 2, and this Pitchlab reads format 1"));
}

TEST(Limits, HoldToTheByte) {
  EXPECT_EQ(problemInSteps(allocations(4, "8589934592")), "(no error)");
  EXPECT_THAT(problemInSteps(allocations(1, "8589934593")), HasSubstr("8 GiB a buffer"));
  EXPECT_THAT(problemInSteps(allocations(5, "6871947674")), HasSubstr("32 GiB a scene"));
  EXPECT_EQ(problemInSteps(allocations(500000, "4")), "(no error)");
  EXPECT_THAT(problemInSteps(allocations(500001, "4")), HasSubstr("500,000 steps"));
}

TEST(Limits, CountPaddingAndCannotBeWrappedAround) {
  EXPECT_THAT(problemInSteps("{'call': 'cudaMallocPitch', 'name': 'd', 'type': 'int', 'width': 4, 'height': 30000000}"),
              HasSubstr("8 GiB"));
  EXPECT_THAT(problemInSteps("{'call': 'malloc', 'name': 'h', 'type': 'int', 'shape': [4294967296, 4294967296]}"),
              HasSubstr("8 GiB"));
}

TEST(Limits, JsonNestsTo64Levels) {
  const auto nested = [](size_t depth) {
    return R"({"format": 1, "steps": [], "x": )" + std::string(depth - 1, '[') + std::string(depth - 1, ']') + "}";
  };
  EXPECT_EQ(problemIn(nested(64)), "(no error)");
  EXPECT_THAT(problemIn(nested(65)), HasSubstr("limit of 64"));
}

TEST(Saving, KeepsWhatThisVersionDoesNotKnow) {
  const std::string saved = sceneToJson(must(parseScene(R"({"format": 1, "lesson": {"z": [1, null], "a": "矩阵"},
      "title": "\"a\"\n{0}", "source": ["__device__ int x;"],
      "steps": [{"call": "cudaMemcpy3D", "colour": "red", "srcPtr": {"pitch": 4, "hint": true}, "note": "n"}]})")));
  EXPECT_THAT(saved, AllOf(HasSubstr(R"("lesson": {"z":[1,null],"a":"矩阵"})"), HasSubstr(R"("colour": "red")"),
                           HasSubstr(R"("srcPtr": {"pitch": 4, "hint": true})"), HasSubstr(R"("title": "\"a\"\n{0}")"),
                           HasSubstr("__device__ int x;"), HasSubstr(R"("note": "n")")));
}

TEST(Saving, AFailedWriteLeavesTheOldFileAndNothingElse) {
  const TemporaryFolder folder;
  writeFile(folder / "scene.json", sceneJson(""));
  // A limit on file size fails the write halfway, as a full disk would.
  rlimit original{};
  getrlimit(RLIMIT_FSIZE, &original);
  const rlimit small{100, original.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const auto result = saveScene(startingCopyScene(), folder / "scene.json");
  setrlimit(RLIMIT_FSIZE, &original);
  std::signal(SIGXFSZ, handler);

  EXPECT_THAT(errorOf(result), HasSubstr("scene.json cannot be written: File too large"));
  EXPECT_EQ(must(readFile(folder / "scene.json")), sceneJson(""));
  EXPECT_THAT(folder.names(), ElementsAre("scene.json"));
}

TEST(Saving, GoesThroughALinkAndKeepsPermissions) {
  namespace fs = std::filesystem;
  const TemporaryFolder folder;
  const auto ownerOnly = fs::perms::owner_read | fs::perms::owner_write;
  writeFile(folder / "real", "old");
  fs::permissions(folder / "real", ownerOnly);
  fs::create_symlink(folder / "real", folder / "link");
  writeFile(folder / "link", "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(must(readFile(folder / "real")), "new");
  EXPECT_EQ(fs::status(folder / "real").permissions(), ownerOnly);
}

}  // namespace
}  // namespace pitchlab
