// Links, the history, and work that outlasts the tab.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { pitchlab, useSite } from "./browser.mjs";

const site = useSite();
const heightIn = (shown) => shown.scene.steps.at(-1).height;

/** A scene whose kernel the page has never seen. */
function ownKernel() {
  const scene = JSON.parse(readFileSync("docs/scenes/blur.json"));
  scene.source.push("// 我的 kernel");
  scene.steps.at(-1).figures = [{ name: "inside", at: "end" }];
  writeFileSync(`${site.folder}/own.json`, JSON.stringify(scene));
  return { path: `${site.folder}/own.json`, scene };
}

test("a link from the desktop runs its kernel at its view, and the host sees none of it", async () => {
  const { path, scene } = ownKernel();
  const shown = await (await site.open(site.fragmentOf(path, "--figure", "inside"))).settle();
  assert.deepEqual(shown.scene.source, scene.source);
  assert.deepEqual([shown.step, shown.findings, shown.notice], [scene.steps.length, [], ""]);
  assert(shown.moment > 0);
  assert.deepEqual(
    site.host.requests.filter((request) => /scene=|#/.test(request)),
    [],
  );
});

test("a link that is copied in the page opens for someone else", async () => {
  const tab = await site.open();
  await tab.enter("field/height", "3");
  await tab.page.mouse.move(...(await tab.cell(0, 0, 0)));
  await tab.press("ArrowLeft");
  await tab.click("bar.export", "link.copy");
  const address = await tab.page.evaluate(() => navigator.clipboard.readText());
  assert(address.startsWith(`${site.host.address}#`));
  const theirs = await (await site.newVisitor()).goTo(address);
  assert.deepEqual([heightIn(theirs), theirs.step], [3, 2]);
});

test("a link that was cut short says so", async () => {
  const tab = await site.open(site.fragmentOf("docs/scenes/volume.json").slice(0, -40));
  assert.match((await tab.settle()).notice, /cut short/);
});

test("back and forward go through scenes and pages", async () => {
  const tab = await site.open();
  const start = await tab.settle();
  const volume = await tab.goTo(site.host.address + site.fragmentOf("docs/scenes/volume.json"));
  await tab.goTo(`${site.host.address}#lesson=05-left-columns`);
  while ((await tab.click("lesson.next")).lesson.page < 2);
  assert.match(tab.page.url(), /#lesson=05-left-columns&page=2$/);
  const go = async (steps) => {
    await tab.page.evaluate(
      (delta) => new Promise((done) => addEventListener("popstate", done, history.go(delta))).then(),
      steps,
    );
    return tab.settle();
  };
  assert.equal((await go(-1)).lesson.page, 1);
  const back = await go(-1);
  assert.deepEqual([back.lesson, back.scene], [null, volume.scene]);
  assert.deepEqual((await go(-1)).scene, start.scene);
  assert.equal((await go(3)).lesson.page, 2);
});

test("a reload loses nothing in any tab", async () => {
  const tab = await site.open();
  const copy = await tab.enter("field/height", "3");
  await tab.click("tab.kernel");
  const kernel = await tab.enter("blockDim.x", "3");
  for (let reloads = 0; reloads < 2; ++reloads) {
    const shown = await tab.reload();
    assert.deepEqual([shown.scene, shown.needsSaving, shown.dialog], [kernel.scene, true, ""]);
  }
  assert.deepEqual((await tab.click("tab.copy")).scene, copy.scene);
});

test("work that is too long for a link survives a closed tab", async () => {
  const tab = await site.open();
  const row = () => Array.from({ length: 200 }, () => Math.floor(Math.random() * 1e9)).join(",");
  await tab.drop("noise.csv", Array.from({ length: 200 }, row).join("\n"));
  const work = await tab.enter("field/height", "3");
  assert.equal((await tab.press("Control+k")).dialog, "Too long for a link");
  await tab.page.close();
  const shown = await (await site.newTab()).goTo(site.host.address);
  assert.deepEqual([shown.scene, shown.needsSaving], [work.scene, true]);
});

test("a link offers a closed tab's work, and leaves an open tab's alone", async () => {
  const address = site.host.address + site.fragmentOf("docs/scenes/texture.json");
  const first = await site.open();
  await first.enter("field/height", "3");
  assert.equal((await (await site.newTab()).goTo(address)).dialog, "");
  await first.page.close();
  const later = await site.newTab();
  assert.equal((await later.goTo(address)).dialog, "Unsaved work");
  assert.equal(heightIn(await later.click("recovery.recover")), 3);
});

test("a frame in a blog is compact, takes no focus, and leads to the whole window", async () => {
  const frame = pitchlab("link", "docs/scenes/copy.json", "--iframe", "--site", site.host.address);
  writeFileSync(`${site.folder}/site/blog.html`, `<!doctype html><body style="width: 700px; margin: 0">${frame}`);
  const tab = await site.newVisitor();
  await tab.page.goto(`${site.host.address}blog.html`);
  const inner = tab.page.frames()[1];
  await inner.waitForSelector("#cover", { state: "hidden" });
  const { controls } = await inner.evaluate(() => window.pitchlab.describe());
  assert(!("tab.copy" in controls) && !("sidebar" in controls));
  assert.equal(await tab.page.evaluate(() => document.activeElement.tagName), "BODY");
  const { x, y } = controls["link.open_full"];
  const [opened] = await Promise.all([tab.page.context().waitForEvent("page"), tab.page.mouse.click(x + 10, y + 10)]);
  await opened.waitForURL(/#step=3&scene=/, { waitUntil: "commit" });
  assert(!opened.url().includes("compact"));
});
