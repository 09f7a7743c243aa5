// Drawing, dragging, typing and touching in the page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./browser.mjs";

const site = useSite();
const copyOf = (shown) => shown.scene.steps.at(-1);

test("the first load has at most 3 MB and no Chinese glyphs, from a host that compresses nothing", async (t) => {
  const tab = await site.open();
  const shown = await tab.until((now) => now.worksOffline);
  t.diagnostic(`${site.host.bytes} bytes`);
  assert(site.host.bytes <= 3_000_000, `${site.host.bytes} bytes`);
  assert.deepEqual(
    site.host.requests.filter((path) => path.includes("chinese")),
    [],
  );
  assert.equal(shown.badge, "Browser · CPU model");
});

test("a stroke of the brush is drawn, copied and undone", async () => {
  const tab = await site.open();
  const corner = async (pane) => (await tab.cell(pane, 0.3, 6.3)).map(Math.round);
  const before = await tab.settle();
  const blank = await tab.colourAt(await corner(1));
  await tab.press("b");
  const drawn = await tab.drag(await tab.cell(0, 0, 6), await tab.cell(0, 3, 6));
  const row = drawn.scene.steps[0].values.slice(6 * 12, 6 * 12 + 4);
  assert(row[0] !== 0 && row.every((value) => value === row[0]), String(row));
  await tab.page.mouse.move(5, 5);
  await tab.settle();
  assert.notDeepEqual(await tab.colourAt(await corner(1)), blank);
  assert.deepEqual((await tab.press("Control+z")).scene, before.scene);
});

test("dragging the rectangle moves the copy", async () => {
  const tab = await site.open();
  const shown = await tab.drag(await tab.cell(0, 2, 3), await tab.cell(0, 5, 3));
  assert.equal(copyOf(shown).src, "(char*)src + 3*sizeof(float)");
});

test("a mistake is named, and its fix mends it", async () => {
  const tab = await site.open();
  const wrong = await tab.enter("field/width", "6");
  assert.match(wrong.findings[0], /bytes/);
  const fix = Object.keys(wrong.controls).find((id) => id.startsWith("fix"));
  assert.deepEqual((await tab.click(fix)).findings, []);
});

test("a kernel runs with other arguments, and can be stepped through but not edited", async () => {
  const tab = await site.open();
  const kernel = await tab.click("tab.kernel");
  assert("source.read_only" in kernel.controls);
  await tab.click("source.text");
  await tab.page.keyboard.type("oops");
  assert.deepEqual((await tab.press("Escape")).scene, kernel.scene);
  assert.deepEqual(kernel.findings, []);
  assert.notDeepEqual((await tab.enter("blockDim.x", "2048")).findings, []);
  await tab.press("Control+z");
  await tab.page.mouse.move(...(await tab.cell(0, 1, 1)));
  assert.notEqual((await tab.press("i")).moment, null);
});

test("the canvas has the screen's real pixels, and follows the window", async () => {
  const tab = await site.open("", { deviceScaleFactor: 2 });
  const size = () => tab.page.evaluate(() => ["width", "height"].map((side) => document.querySelector("canvas")[side]));
  assert.deepEqual(await size(), [2560, 1440]);
  await tab.page.setViewportSize({ width: 900, height: 560 });
  const { badge } = (await tab.settle()).controls;
  assert.deepEqual(await size(), [1800, 1120]);
  assert(badge.x + badge.width > 860 && badge.x + badge.width <= 900);
  assert.equal(copyOf(await tab.enter("field/height", "3")).height, 3);
});

test("two fingers pinch and pan without editing, and one finger drags", async () => {
  const tab = await site.open("", { hasTouch: true });
  const device = await tab.page.context().newCDPSession(tab.page);
  const touch = async (type, ...places) => {
    await device.send("Input.dispatchTouchEvent", { type, touchPoints: places.map(([x, y], id) => ({ x, y, id })) });
    return tab.settle();
  };
  const before = await tab.settle();
  const [x, y] = await tab.cell(0, 4, 4);
  await touch("touchStart", [x - 20, y], [x + 20, y]);
  const zoomed = await touch("touchMove", [x - 40, y], [x + 40, y]);
  const [cell, large] = [before, zoomed].map((shown) => shown.panes[0].firstCell);
  assert(Math.abs(large.height / cell.height - 2) < 0.1, `${cell.height} became ${large.height}`);
  const panned = await touch("touchMove", [x - 10, y], [x + 70, y]);
  assert(Math.abs(panned.panes[0].firstCell.x - large.x - 30) < 6, `${large.x} became ${panned.panes[0].firstCell.x}`);
  assert.deepEqual((await touch("touchEnd")).scene, before.scene);

  await tab.press("0");
  await touch("touchStart", await tab.cell(0, 2, 3));
  await tab.page.waitForTimeout(150);
  await touch("touchMove", await tab.cell(0, 4, 3));
  assert.equal(copyOf(await touch("touchEnd")).src, "(char*)src + 2*sizeof(float)");
});

test("an input method types Chinese, whose glyphs are then fetched", async () => {
  const tab = await site.open();
  const device = await tab.page.context().newCDPSession(tab.page);
  await tab.press("Control+s");
  await device.send("Input.imeSetComposition", { text: "juzhen", selectionStart: 6, selectionEnd: 6 });
  assert.equal(await tab.page.locator("#typing.composing").inputValue(), "juzhen");
  await device.send("Input.insertText", { text: "矩阵" });
  await tab.settle();
  const fonts = () =>
    site.host.requests.filter((path) => path.includes("chinese")).map((path) => path.split("/").at(-1));
  assert.deepEqual(fonts(), ["chinese-own.ttf.pack"]);
  await device.send("Input.insertText", { text: "熊猫" });
  await tab.settle();
  assert.deepEqual(fonts(), ["chinese-own.ttf.pack", "chinese-common.ttf.pack"]);
  assert.equal((await tab.downloadOf(() => tab.press("Enter"))).name, "矩阵熊猫.json");
});

test("the browser's language is followed", async () => {
  assert.equal((await (await site.open("", { locale: "zh-CN" })).settle()).badge, "浏览器 · CPU 模型");
  assert.equal((await (await site.open("", { locale: "zh-TW" })).settle()).badge, "瀏覽器 · CPU 模型");
});

test("cells from a spreadsheet are pasted, and a field's text is copied", async () => {
  const tab = await site.open();
  await tab.page.evaluate(() => navigator.clipboard.writeText("1\t2\t3\t4\n5\t6\t7\t8\n"));
  assert.deepEqual((await tab.press("Control+v")).scene.steps[0].values, [1, 2, 3, 4, 5, 6, 7, 8]);
  await tab.click("field/spitch");
  await tab.press("Control+a");
  const shown = await tab.press("Control+c");
  assert.equal(await tab.page.evaluate(() => navigator.clipboard.readText()), copyOf(shown).spitch);
});

test("the race shows its recording", async () => {
  const tab = await site.open();
  const shown = await tab.click("race.open");
  assert.equal(Object.keys(shown.controls).filter((id) => id.startsWith("race/")).length, 10);
});
