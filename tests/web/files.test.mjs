// Files in and out of the page.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { pitchlab, useSite } from "./browser.mjs";

const site = useSite();

function saved(name, bytes) {
  writeFileSync(`${site.folder}/${name}`, bytes);
  return `${site.folder}/${name}`;
}

async function saveFigure(tab, name) {
  await tab.press("Control+e");
  await tab.click("exporting.save");
  await tab.page.keyboard.type(name);
  return tab.downloadOf(() => tab.press("Enter"));
}

test("a saved scene opens on the desktop, and saving again downloads it again", async () => {
  const tab = await site.open();
  await tab.enter("field/height", "3");
  await tab.press("Control+s");
  await tab.page.keyboard.type("mine");
  const first = await tab.downloadOf(() => tab.press("Enter"));
  assert.equal(first.name, "mine.json");
  assert.equal(JSON.parse(pitchlab("run", "--json", saved("mine.json", first.bytes))).steps.length, 3);
  await tab.enter("field/height", "4");
  const second = await tab.downloadOf(() => tab.press("Control+s"));
  assert.equal(JSON.parse(second.bytes).steps.at(-1).height, 4);
  assert.equal((await tab.reload()).scene.steps.at(-1).height, 4);
});

test("a figure is saved, and looks as the desktop's does", async () => {
  const tab = await site.open();
  const { name, bytes } = await saveFigure(tab, "figure.png");
  assert.equal(name, "figure.png");
  // It carries its scene.
  pitchlab(
    "render",
    saved("figure.png", bytes),
    "--backend",
    "model",
    "--scale",
    "2",
    "-o",
    `${site.folder}/desktop.png`,
  );
  const [ours, theirs] = [await tab.pixelsOf(bytes), await tab.pixelsOf(readFileSync(`${site.folder}/desktop.png`))];
  assert.deepEqual([ours.width, ours.height], [theirs.width, theirs.height]);
  const unlike = ours.data.filter((byte, at) => Math.abs(byte - theirs.data[at]) > 64).length;
  assert(unlike < ours.data.length / 2000, `${unlike} of ${ours.data.length} bytes differ`);
});

test("a figure is saved as SVG and as GIF, and copied", async () => {
  const tab = await site.open();
  assert.match(String((await saveFigure(tab, "figure.svg")).bytes), /<svg[\s\S]*cudaMemcpy2D/);
  assert.equal(String((await saveFigure(tab, "figure.gif")).bytes.subarray(0, 6)), "GIF89a");
  await tab.press("Control+c");
  await tab.page.waitForFunction(async () => (await navigator.clipboard.read())[0]?.types.includes("image/png"));
});

test("a tutorial comes as one archive", async () => {
  const tab = await site.open();
  await tab.click("bar.export", "exporting.tutorial");
  const { name, bytes } = await tab.downloadOf(() => tab.press("Enter"));
  assert.equal(name, "scene-tutorial.zip");
  const listing = String(execFileSync("python3", ["-m", "zipfile", "--list", saved(name, bytes)]));
  assert.match(listing, /scene-tutorial\/index\.html/);
  assert.match(listing, /scene-tutorial\/03-cudaMemcpy2D\.png/);
});

test("a picture and a table in GBK are imported as on the desktop", async () => {
  const tab = await site.open();
  const table = Buffer.concat([Buffer.from("b8dfb6c82cbfedb6c8", "hex"), Buffer.from("\r\n1,2\r\n3,4\r\n")]);
  await tab.drop("尺寸.csv", table);
  assert.deepEqual((await tab.settle()).scene.steps[0].values, [1, 2, 3, 4]);
  for (const picture of ["tests/data/colours.png", "tests/data/inks.jpg"]) {
    await tab.pick(picture);
    const ours = saved("ours.json", JSON.stringify((await tab.settle()).scene));
    pitchlab("import", picture, "-o", `${site.folder}/theirs.json`);
    const sourceOf = (path) => Object.values(JSON.parse(pitchlab("run", "--json", path)).buffers)[0].bytes;
    assert.equal(sourceOf(ours), sourceOf(`${site.folder}/theirs.json`), picture);
  }
});

test("a recorded program's scene opens with its findings, and a program is refused", async () => {
  const tab = await site.open();
  const program = "tests/programs/mistakes/last-block-runs-past-the-end.cu";
  await tab.drop("mine.cu", readFileSync(program));
  assert.match((await tab.settle()).notice, /cannot compile or run a program/);
  pitchlab("link", saved("wrong.cu", `#define MISTAKE\n${readFileSync(program)}`), "-o", `${site.folder}/wrong.json`);
  await tab.pick(`${site.folder}/wrong.json`);
  assert.match((await tab.settle()).findings.join(" "), /thread/);
});

test("a damaged file leaves the open scene alone", async () => {
  const tab = await site.open();
  const before = await tab.enter("field/height", "3");
  await tab.drop("cut.json", '{"format": 1, "steps": [');
  const shown = await tab.settle();
  assert.match(shown.notice, /cut\.json/);
  assert.deepEqual(shown.scene, before.scene);
});
