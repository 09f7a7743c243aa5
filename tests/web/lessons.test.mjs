// Lessons in the page, and the site that `pitchlab site` writes.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { pitchlab, useSite } from "./browser.mjs";

const site = useSite((folder) => {
  // Its kernel has another name, so the page does not have it already.
  const lesson = readFileSync("assets/lessons/21-reduction.json", "utf8").replace("void sum(", "void total(");
  writeFileSync(`${folder}/第 3 周 week.json`, lesson.replaceAll('"kernel": "sum"', '"kernel": "total"'));
  return [`${folder}/第 3 周 week.json`, "docs/scenes/volume.json"];
});

async function goToChallenge(tab) {
  for (let { lesson } = await tab.settle(); lesson.page < lesson.pages; ) ({ lesson } = await tab.click("lesson.next"));
}

/** Which of the four edits pass. */
async function tryEachChoice(tab) {
  const passed = [];
  for (const letter of "ABCD") {
    if ((await tab.click(`lesson.choice/${letter}`, "lesson.check")).lesson.hasPassed) passed.push(letter);
  }
  return passed;
}

test("a lesson is finished by choosing an edit, and stays finished", async () => {
  const tab = await site.open();
  await tab.click("course.open", "course/04-pitch");
  await goToChallenge(tab);
  assert.equal((await tab.click("lesson.check")).lesson.hasPassed, false);
  assert.equal((await tryEachChoice(tab)).length, 1);
  assert.deepEqual((await tab.reload()).solved, ["04-pitch"]);
});

test("a reload keeps the page and the learner's work on it", async () => {
  const tab = await site.open("#lesson=19-barriers", { locale: "zh-TW" });
  await goToChallenge(tab);
  const work = await tab.click("lesson.choice/B");
  const shown = await tab.reload();
  assert.deepEqual([shown.lesson, shown.scene, shown.dialog], [work.lesson, work.scene, ""]);
});

test("two tabs do not take back each other's progress", async () => {
  const tabs = [await site.open("#lesson=05-left-columns"), await site.newTab()];
  await tabs[1].goTo(`${site.host.address}#lesson=06-centre-block`);
  for (const tab of tabs) {
    await tab.page.bringToFront();
    await goToChallenge(tab);
    await tab.click("lesson.solution", "lesson.check");
  }
  assert.deepEqual((await tabs[1].reload()).solved, ["05-left-columns", "06-centre-block"]);
});

test("a published lesson and a published scene work offline after the first visit", async () => {
  const first = await site.open();
  await first.until((shown) => shown.worksOffline);
  await first.page.close();
  site.host.isDown = true;
  const tab = await site.newTab();
  await tab.goTo(site.host.address);
  await tab.click("bar.new", "site.open", "site/volume");
  await tab.until((shown) => shown.scene.includes("cudaMemcpy3D"));
  await tab.goTo(`${site.host.address}#open=3-week`);
  await goToChallenge(tab);
  assert.equal((await tryEachChoice(tab)).length, 1);
});

test("publishing again withdraws what is left out, and never replaces another's page", () => {
  const folder = `${site.folder}/again`;
  assert.match(
    pitchlab("site", "docs/scenes/copy.json", "docs/scenes/blur.json", "-o", folder),
    /blur\.json: #open=blur/,
  );
  pitchlab("site", "docs/scenes/copy.json", "-o", folder);
  assert.deepEqual(
    ["copy", "blur"].map((name) => existsSync(`${folder}/scenes/${name}.json`)),
    [true, false],
  );

  mkdirSync(`${site.folder}/blog`);
  writeFileSync(`${site.folder}/blog/index.html`, "mine");
  assert.throws(() => pitchlab("site", "-o", `${site.folder}/blog`), /index\.html/);
  assert.equal(readFileSync(`${site.folder}/blog/index.html`, "utf8"), "mine");
  assert(!existsSync(`${site.folder}/blog/site.json`));
});
