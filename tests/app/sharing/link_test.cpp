#include "app/sharing/link.hpp"
#include <random>
#include "core/base/encoding.hpp"
#include "core/base/limits.hpp"
#include "core/base/packed_bytes.hpp"
#include "tests/support/scenes.hpp"

namespace pitchlab {
namespace {

Scene someScene() { return must(readSceneFile("docs/scenes/copy.json")); }

std::string someAddress() {
  Link link{.scene = must(packedScene(someScene())), .view = FigureSpec()};
  link.view->step = 2;
  link.view->radix = Radix::Hex;
  return must(addressOf("https://example.org/lab/", must(fragmentOf(link))));
}

Result<Scene> sceneAt(const std::string& address) {
  const auto link = readLink(address);
  return link ? sceneOf(*link) : Failure{link.error()};
}

std::string linkWith(std::string_view text) {
  return "#scene=" + replaced(tightlyPacked(text), {{"+", "-"}, {"/", "_"}});
}

TEST(Links, BringBackTheSceneAndTheView) {
  const Link link = must(readLink(someAddress()));
  EXPECT_TRUE(must(sceneOf(link)) == someScene());
  EXPECT_EQ(must(link.view).step, 2);
  EXPECT_EQ(must(link.view).radix, Radix::Hex);
  EXPECT_THAT(someAddress(), testing::MatchesRegex("https://example.org/lab/#[-_=&A-Za-z0-9]+"));
}

TEST(Links, SurviveMailAndChat) {
  const std::string address = someAddress();
  std::string wrapped = address;
  for (size_t at = 72; at < wrapped.size(); at += 74) wrapped.insert(at, "\r\n");
  for (const std::string& sent : {wrapped, address + ").", address + "。", address + "%E3%80%82", " " + address + "\n",
                                  address + "&utm_source=chat", replaced(address, {{"&", "&amp;"}}),
                                  replaced(address, {{"&", "%26"}, {"=", "%3D"}})})
    EXPECT_TRUE(must(sceneAt(sent)) == someScene()) << sent;
}

TEST(Links, ThatAreCutShortOrChangedAreRefused) {
  const std::string address = someAddress();
  for (size_t length = address.find("scene=") + 6; length < address.size(); length += 7)
    EXPECT_THAT(errorOf(sceneAt(address.substr(0, length))), HasSubstr("cut short")) << length;
  std::string changed = address;
  changed[changed.size() - 60] = changed[changed.size() - 60] == 'A' ? 'B' : 'A';
  EXPECT_THAT(errorOf(sceneAt(changed)), HasSubstr("damaged"));
}

TEST(Links, HaveTheLimitsOfAFile) {
  EXPECT_THAT(errorOf(sceneAt("#scene=" + std::string(limits::kLink, 'A'))), HasSubstr("more than 64000 characters"));
  const std::string nested = R"({"format": 1, "x": )" + std::string(1000, '[');
  EXPECT_THAT(errorOf(sceneAt(linkWith(nested))), HasSubstr("64"));
  EXPECT_THAT(errorOf(sceneAt(linkWith(sceneJson("{'call': 'launchMissiles'}")))), HasSubstr("launchMissiles"));
}

TEST(Links, NameNoFileOfTheReaders) {
  EXPECT_THAT(errorOf(readLink("#lesson=/home/me/mine")), HasSubstr("no lesson"));
  EXPECT_THAT(errorOf(readLink("#open=../state/settings")), HasSubstr("not on this site"));
  EXPECT_THAT(errorOf(readLink("#lesson=04-pitch&page=0")), HasSubstr("no number of a step or a page"));
  EXPECT_EQ(must(readLink("#lesson=04-pitch&page=3")).page, 2);
}

TEST(Links, AreNotMadeOfALongScene) {
  Scene scene = someScene();
  std::mt19937 random(1);
  std::vector<double> values(40'000);
  for (double& value : values) value = static_cast<double>(random());
  scene.steps[0].values = Values::of(values);
  EXPECT_FALSE(packedScene(scene));
}

TEST(Links, LeadOnlyToSites) {
  EXPECT_EQ(must(addressOf(" ../my lab (1)/#old ", "step=1")), "../my%20lab%20%281%29/#step=1");
  EXPECT_THAT(errorOf(addressOf("javascript:alert(1)", "")), HasSubstr("no address of a site"));
  EXPECT_THAT(frameHtml("/#a&b", "\"><script>"), AllOf(HasSubstr("a&amp;b"), testing::Not(HasSubstr("<script>"))));
}

}  // namespace

}  // namespace pitchlab
