#include "core/language/expression.hpp"

#include "core/language/expression_tree.hpp"
#include "core/language/sizeofs.hpp"
#include "core/scene/variables.hpp"
#include "tests/support/scenes.hpp"

namespace pitchlab {
namespace {

Result<int64_t> valueOf(const std::string& expression, const std::vector<Define>& defines = {{"W", "10"}}) {
  return catchInputError([&] { return Variables(defines).evaluate(expression); });
}

TEST(Expression, FollowsC) {
  const std::vector<std::pair<std::string, int64_t>> cases{{"1 + 2*3", 7},
                                                           {"(1 + 2)*3", 9},
                                                           {"W/4*4", 8},
                                                           {"10 - 3 - 2", 5},
                                                           {"-7/2", -3},
                                                           {"-7%4", -3},
                                                           {"2*-W", -20},
                                                           {"0x1F", 31},
                                                           {"010", 8},
                                                           {"4ul", 4},
                                                           {"sizeof(uchar3)", 3},
                                                           {"sizeof(void *) + sizeof(char*)", 16},
                                                           {"sizeof ( unsigned  short )", 2},
                                                           {"sizeof(long long) + sizeof(half)", 10},
                                                           {"sizeof(double4)", 32}};
  for (const auto& [text, value] : cases) EXPECT_EQ(must(valueOf(text)), value) << text;
}

TEST(Expression, TakesTheWaysInWhichGridsAreWritten) {
  for (const char* text :
       {"ceil(W/(float)4)", "(int)ceil(W/4.0)", "std::ceil(float(W)/4)", "ceilf(W/4.f)", "(W + 3) >> 2",
        "ceil(static_cast<double>(W)/4)", "W/4 + (W%4 != 0)", "W%4 ? W/4 + 1 : W/4", "min(W, 3)",
        "(unsigned int)(W/3.0)", "(size_t)floor(W*.25) + 1", "W > 0 || 1/0 ? 1 << 1 | 1 : 1/0"})
    EXPECT_EQ(must(valueOf(text)), 3) << text;
  EXPECT_EQ(must(valueOf("(half)*2", {{"half", "4"}})), 8);
  EXPECT_THAT(errorOf(valueOf("W/(float)4")), HasSubstr("not a whole number"));
  EXPECT_THAT(errorOf(valueOf("ceil(W/0.0)")), HasSubstr("overflows"));
  EXPECT_THAT(errorOf(valueOf("min(W)")), HasSubstr("two arguments"));
  EXPECT_FALSE(meansTheSameInC("ceil(7/2.0)", {}));
  EXPECT_EQ(asFactor("1 << 4"), "(1 << 4)");
  EXPECT_THAT(termsOf("W > 1 ? 2 : 3 + 4"), ElementsAre("(W > 1 ? 2 : 3 + 4)"));
}

TEST(Expression, NamesTheCauseOfAnError) {
  const std::vector<std::pair<std::string, std::string>> cases{{"W/0", "division by zero"},
                                                               {"W%(W - 10)", "division by zero"},
                                                               {"4611686018427387904*2", "overflows"},
                                                               {"9223372036854775000 + 9999", "overflows"},
                                                               {"99999999999999999999", "overflows"},
                                                               {"W*", "ends where"},
                                                               {"(W", "closing bracket"},
                                                               {"2.5", "not a whole number"},
                                                               {"W H", "cannot go on with \"H\""},
                                                               {"Q", "Q is neither a define"},
                                                               {"sizeof(long double)", "not a type"}};
  for (const auto& [text, cause] : cases) EXPECT_THAT(errorOf(valueOf(text)), HasSubstr(cause)) << text;
}

TEST(Expression, NestsTo64Levels) {
  const auto nested = [](size_t depth) { return std::string(depth, '(') + "1" + std::string(depth, ')'); };
  EXPECT_EQ(must(valueOf(nested(64))), 1);
  EXPECT_THAT(errorOf(valueOf(nested(65))), HasSubstr("limit of 64"));
  EXPECT_EQ(must(valueOf(std::string(1'000'000, '-') + "1")), 1);
}

TEST(Expression, ALongSumNeedsNoDeepStack) {
  std::string sum = "0";
  for (int i = 0; i < 300'000; ++i) sum += "+1";
  EXPECT_EQ(must(valueOf(sum)), 300'000);
}

TEST(Expression, ReportsTheLeftmostMistake) {
  EXPECT_THAT(errorOf(valueOf("Q(3)")), HasSubstr("Q is neither a define"));
  EXPECT_THAT(errorOf(valueOf("W) + Q")), HasSubstr("cannot go on with \") + Q\""));
}

TEST(Expression, HasItsOperandsBeforeItInTheTree) {
  using enum ExpressionTree::Operator;
  const ExpressionTree tree = parseExpression("W - 2*-(H)");
  const ExpressionTree::Node& root = tree.nodes.back();
  const ExpressionTree::Node& product = tree.nodes.at(root.right);
  EXPECT_TRUE(root.op == Subtract && product.op == Multiply && tree.nodes.at(product.right).op == Negate);
  EXPECT_EQ(tree.nodes.at(root.left).text, "W");
  EXPECT_EQ(tree.nodes.at(product.left).value.whole, 2);
  EXPECT_EQ(tree.error, "");
}

TEST(Expression, KnowsWhereCMightDiffer) {
  const NameLookup ten = [](std::string_view /*name*/) { return 10; };
  for (const char* text : {"W/4*sizeof(uint2)", "8 - -8", "4000000000"})
    EXPECT_TRUE(meansTheSameInC(text, ten)) << text;
  for (const char* text : {"65536*65536/2", "-7/2", "W%-3", "1u - 2", "8--8"})
    EXPECT_FALSE(meansTheSameInC(text, ten)) << text;
}

TEST(Expression, SplitsOutsideBrackets) {
  EXPECT_THAT(termsOf(" (char*)d + 2*-p - (1 + x) "), ElementsAre("(char*)d ", "+ 2*-p ", "- (1 + x)"));
  EXPECT_THAT(factorsOf("(W + 1) * H/2*sizeof(float*)"), ElementsAre("(W + 1)", "H/2", "sizeof(float*)"));
  EXPECT_THAT(factorsOf("W*H + 1"), ElementsAre("W*H + 1"));
  EXPECT_THAT(listedIn("A<B<1, 2>>, {3, 4} ,"), ElementsAre("A<B<1, 2>>", "{3, 4}", ""));
  EXPECT_THAT(identifiersIn("\"table\" + 4ul*宽"), ElementsAre("table", "宽"));
}

TEST(Sizeofs, AreFoundHoweverTheyAreSpaced) {
  const std::string text = "mysizeof(int) + sizeof (float *)*W + sizeof( unsigned  short ) + sizeof(W) + sizeof(";
  const std::vector<Sizeof> found = sizeofsIn(text);
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[0].text, "sizeof (float *)");
  EXPECT_TRUE(found[0].isOfPointer);
  EXPECT_EQ(measuredType(text), ElementType{Scalar::UnsignedShort});
  EXPECT_EQ(withSizeofs(text, [](const Sizeof& size) { return size.type.name(); }),
            "mysizeof(int) + float*W + unsigned short + sizeof(W) + sizeof(");
  EXPECT_TRUE(isSizeof(" sizeof ( float )", {Scalar::Float}));
  EXPECT_FALSE(isSizeof("2*sizeof(float)", {Scalar::Float}));
  EXPECT_FALSE(isSizeof("sizeof(float*)", {Scalar::Float}));
}

TEST(Defines, MayComeInAnyOrderButNotInACircle) {
  EXPECT_EQ(must(valueOf("A", {{"A", "B + 1"}, {"B", "2"}})), 3);
  EXPECT_THAT(errorOf(valueOf("A", {{"A", "B + 1"}, {"B", "A"}})), HasSubstr("circular: A → B → A"));
}

TEST(Defines, AreWorkedOutOnceHoweverOftenTheyAreUsed) {
  std::vector<Define> defines{{"D0", "1"}};
  for (int i = 1; i <= 60; ++i) {
    const std::string previous = "D" + std::to_string(i - 1);
    defines.push_back({"D" + std::to_string(i), previous});
    defines.back().expression.append("+").append(previous);
  }
  EXPECT_EQ(must(valueOf("D60", defines)), int64_t{1} << 60);
}

TEST(Defines, FollowAPitchThatIsSetAgain) {
  Variables variables(std::vector<Define>{{"twice", "2*pitch"}});
  variables.setPitch("pitch", Bytes(512));
  EXPECT_EQ(variables.evaluate("twice"), 1024);
  variables.setPitch("pitch", Bytes(1024));
  EXPECT_EQ(variables.evaluate("twice"), 2048);
}

TEST(Pointers, CountElementsUnlessCast) {
  const Plan plan = must(planScene(sceneOf(R"({'call': 'cudaMalloc', 'name': 'd', 'type': 'float2', 'size': 64},
      {'call': 'cudaMemcpy', 'dst': 'd + 3 - 1', 'src': '(char*)d + 3', 'count': 1, 'kind': 'cudaMemcpyDefault'})")));
  EXPECT_EQ(plan.steps[1].as<Transfer>()->to.region.offset.count, 16);
  EXPECT_EQ(plan.steps[1].as<Transfer>()->from.region.offset.count, 3);
}

}  // namespace
}  // namespace pitchlab
