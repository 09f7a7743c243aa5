// Times benchmarks/web/blur.cpp on the desktop and in Chromium by turns, and prints the medians and their ratio.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { launch, newFolder, pitchlab, serve } from "../../tests/web/browser.mjs";

const ROUNDS = 5;

const file = `${newFolder()}/blur.json`;
pitchlab("link", "benchmarks/web/blur.json", "-o", file);
const scene = readFileSync(file, "utf8");
const host = await serve("build-web");
const browser = await launch();
const page = await browser.newPage();
await page.goto(`${host.address}configured-for`);

function runInPage(json) {
  return new Promise((print, printErr) => {
    import("./pitchlab_blur.js").then((module) => module.default({ arguments: [json], print, printErr }));
  });
}

const times = { desktop: [], browser: [] };
for (let round = 0; round < ROUNDS; ++round) {
  const desktop = String(execFileSync("build/pitchlab_blur", [scene]))
    .trim()
    .split(" ");
  const inBrowser = (await page.evaluate(runInPage, scene)).split(" ");
  if (desktop[1] !== inBrowser[1]) throw new Error("the two results differ");
  times.desktop.push(Number(desktop[0]));
  times.browser.push(Number(inBrowser[0]));
}
const median = (list) => list.toSorted((a, b) => a - b)[list.length >> 1];
console.log(`desktop, one core: ${median(times.desktop).toFixed(1)} ms`);
console.log(`Chromium ${browser.version()}: ${median(times.browser).toFixed(1)} ms`);
console.log(`ratio: ${(median(times.browser) / median(times.desktop)).toFixed(2)}`);
await browser.close();
host.close();
