// Long runs, and browsers that lack something.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { pitchlab, useSite } from "./browser.mjs";

const site = useSite();

/** A launch that takes minutes. */
function longRun() {
  const source = [
    "__global__ void k(float* d) {",
    "  volatile float* own = d + blockIdx.x*blockDim.x + threadIdx.x;",
    "  for (int i = 0; i < 9999; ++i) *own = *own*0.5f + i;",
    "}",
  ];
  const steps = [
    { call: "cudaMalloc", name: "d", type: "float", size: 4 << 19 },
    { call: "cudaMemset", devPtr: "d", value: 0, count: 4 << 19 },
    { call: "launch", kernel: "k", grid: [1], block: [256], args: ["d"] },
  ];
  // Making a link runs the scene, so the grid grows afterwards.
  writeFileSync(`${site.folder}/short.json`, JSON.stringify({ format: 1, source, steps }));
  pitchlab("link", `${site.folder}/short.json`, "-o", `${site.folder}/carrying.json`);
  const scene = JSON.parse(readFileSync(`${site.folder}/carrying.json`));
  scene.steps[2].grid = [2048];
  return `${site.host.address}#scene=${deflateSync(JSON.stringify(scene)).toString("base64url")}`;
}

const messageOn = async (tab) => {
  await tab.page.waitForSelector("[id='page.reload']");
  return tab.page.textContent("#message");
};

test("during a long run the window draws, takes input, and can stop it", async () => {
  const tab = await site.newVisitor();
  await tab.page.goto(longRun());
  await tab.until((shown) => shown.isOnShow && "pane.stop" in shown.controls);
  await tab.page.keyboard.press("F1");
  assert.equal((await tab.until((shown) => shown.dialog === "Keys")).isSettled, false);
  await tab.page.keyboard.press("Escape");
  await tab.until((shown) => shown.dialog === "");
  assert("pane.run_again" in (await tab.click("pane.stop")).controls);
});

test("a browser that cannot pause runs short work, and ends a long run", async () => {
  const tab = await site.newVisitor();
  await tab.page.addInitScript(() => delete WebAssembly.Suspending);
  await tab.goTo(site.host.address);
  assert.equal((await tab.click("tab.kernel")).panes.length, 2);
  assert.match((await tab.goTo(longRun())).failure, /stopped after 3 seconds/);
});

test("a scene that needs too much memory says so, and is kept", async () => {
  const tab = await site.open();
  await tab.drop(
    "huge.json",
    JSON.stringify({ format: 1, steps: [{ call: "cudaMalloc", name: "d", type: "int", size: 6 * 2 ** 30 }] }),
  );
  const shown = await tab.settle();
  assert.match(shown.failure, /too little free memory/);
  assert.equal(shown.scene.steps[0].size, 6 * 2 ** 30);
  assert.equal((await tab.enter("argument/size", "64")).failure, "");
});

test("without WebGL 2 the page says so, and offers the work", async () => {
  const tab = await site.open("", { locale: "zh-CN" });
  await tab.enter("field/height", "3");
  await tab.page.addInitScript(() => {
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  await tab.page.reload();
  assert.match(await messageOn(tab), /需要 WebGL 2[\s\S]*仍保留/);
  const { bytes } = await tab.downloadOf(() => tab.page.click("[id='page.download_work']"));
  assert.equal(JSON.parse(bytes).steps.at(-1).height, 3);
});

test("after the graphics memory is taken away, a reload brings the work back", async () => {
  const tab = await site.open();
  await tab.enter("field/height", "3");
  await tab.page.evaluate(() =>
    document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext(),
  );
  assert.match(await messageOn(tab), /graphics memory/);
  tab.errors.length = 0;
  await Promise.all([tab.page.waitForEvent("load"), tab.page.click("[id='page.reload']")]);
  assert.equal((await tab.settle()).scene.steps.at(-1).height, 3);
});

test("a browser that stores nothing says so once there is work", async () => {
  const tab = await site.newVisitor();
  await tab.page.addInitScript(() => {
    indexedDB.open = () => {
      throw new DOMException("refused", "SecurityError");
    };
  });
  await tab.goTo(site.host.address);
  await tab.drop("table.csv", "1,2\n3,4\n");
  await tab.until((shown) => shown.notice.includes("not keeping your work"));
});

test("a file that the host lacks is named", async () => {
  const tab = await site.newVisitor();
  await tab.page.route("**/program.pack", (route) => route.fulfill({ status: 404 }));
  await tab.page.goto(site.host.address);
  assert.match(await messageOn(tab), /could not be fetched: program\.pack/);
});
