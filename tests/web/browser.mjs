// What the tests share: a plain file host, headless Chromium, and a page that is driven as a user would.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { extname, join, normalize } from "node:path";
import { after, afterEach, before, beforeEach } from "node:test";

const { chromium } = createRequire(`${process.env.PITCHLAB_PLAYWRIGHT}/lib/node_modules/playwright/`)(
  "playwright-core",
);

const PATIENCE = 120_000;
const TYPES = {
  ".wasm": "application/wasm",
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  "": "text/plain",
};

/** Runs the desktop's Pitchlab, and gives what it prints. */
export function pitchlab(...words) {
  const env = { ...process.env, LC_ALL: "C", CUDA_VISIBLE_DEVICES: "" };
  return execFileSync(process.env.PITCHLAB, words, { env, encoding: "utf8" }).trim();
}

export function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), "pitchlab-web-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  return folder;
}

/** Serves the folder under a sub-path, with no compression, no caching and no special header. */
export async function serve(folder) {
  const prefix = "/course/week 1/";
  const host = { requests: [], bytes: 0, isDown: false };
  const server = createServer((request, response) => {
    if (host.isDown) return request.socket.destroy();
    host.requests.push(request.url);
    const path = normalize(decodeURIComponent(request.url.split("?")[0])).replace(/\/$/, "/index.html");
    try {
      assert(path.startsWith(prefix));
      const bytes = readFileSync(join(folder, path.slice(prefix.length)));
      host.bytes += bytes.length;
      response.writeHead(200, { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" }).end(bytes);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  host.address = `http://127.0.0.1:${server.address().port}${encodeURI(prefix)}`;
  host.close = () => server.close().closeAllConnections();
  return host;
}

export function launch() {
  const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"];
  return chromium.launch({ executablePath: process.env.PITCHLAB_CHROMIUM, args });
}

const middleOf = (box) => [box.x + box.width / 2, box.y + box.height / 2];

/** Pitchlab in one tab. */
export class Tab {
  errors = [];

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (message) => /WebGL:|GL_INVALID/.test(message.text()) && this.errors.push(message.text()));
    // Listening from the start keeps the picker from opening before a test is ready for it.
    page.on("filechooser", () => {});
    page.on("dialog", (dialog) => dialog.accept());
  }

  /** What the window shows, once that satisfies the condition. */
  async until(holds) {
    await this.page.waitForFunction(() => window.pitchlab || document.getElementById("page.reload"));
    for (const end = Date.now() + PATIENCE; ; ) {
      const shown = await this.page.evaluate(async () => {
        const ended = () => document.getElementById("page.reload") && document.getElementById("message").textContent;
        return Promise.race(
          [window.pitchlab?.describe(), new Promise((late) => setTimeout(() => late(ended()), 3000))].filter(Boolean),
        );
      });
      assert.notEqual(typeof shown, "string", shown);
      if (shown && holds(shown)) return { ...shown, scene: JSON.parse(shown.scene) };
      assert(Date.now() < end, `still waiting for ${holds}: ${shown?.notice} ${shown?.dialog}`);
    }
  }

  /** The same once nothing is under way. Dialogs and menus take a frame or two to find their place. */
  async settle() {
    const isSettled = (shown) => shown.isSettled && shown.isOnShow;
    await this.until(isSettled);
    await this.until(isSettled);
    return this.until(isSettled);
  }

  async goTo(address) {
    await this.page.goto(address);
    return this.settle();
  }

  async reload() {
    await this.page.reload();
    return this.settle();
  }

  async placeOf(control) {
    const { controls } = await this.until(() => true);
    assert(control in controls, `no ${control} among ${Object.keys(controls)}`);
    return middleOf(controls[control]);
  }

  async click(...controls) {
    let shown;
    for (const control of controls) {
      await this.page.mouse.click(...(await this.placeOf(control)));
      shown = await this.settle();
    }
    return shown;
  }

  async press(keys) {
    await this.page.keyboard.press(keys);
    return this.settle();
  }

  async enter(field, text) {
    await this.click(field);
    await this.press("Control+A");
    await this.page.keyboard.type(text);
    return this.press("Enter");
  }

  async cell(pane, column, row) {
    const { x, y, width, height } = (await this.until(() => true)).panes[pane].firstCell;
    return middleOf({ x: x + column * width, y: y + row * height, width, height });
  }

  async drag(from, to) {
    await this.page.mouse.move(...from);
    await this.settle();
    await this.page.mouse.down();
    await this.settle();
    await this.page.mouse.move(...to, { steps: 4 });
    await this.settle();
    await this.page.mouse.up();
    return this.settle();
  }

  async pick(path) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.press("Control+O")]);
    await chooser.setFiles(path);
    await this.page.waitForTimeout(200);
  }

  async drop(name, bytes) {
    const dropOnPage = ([fileName, numbers]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(numbers)], fileName));
      dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
    };
    await this.page.evaluate(dropOnPage, [name, [...Buffer.from(bytes)]]);
    await this.page.waitForTimeout(200);
  }

  /** The name and the bytes of what the action makes the browser download. */
  async downloadOf(action) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  /** The red, green and blue on the screen at that place. */
  async colourAt([x, y]) {
    const png = await this.page.screenshot({ clip: { x, y, width: 1, height: 1 } });
    return (await this.pixelsOf(png)).data.slice(0, 3);
  }

  pixelsOf(png) {
    return this.page
      .evaluate(async (base64) => {
        const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]));
        const canvas = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
        canvas.drawImage(bitmap, 0, 0);
        const { data, width, height } = canvas.getImageData(0, 0, bitmap.width, bitmap.height);
        return { width, height, text: Array.from(data, (byte) => String.fromCharCode(byte)).join("") };
      }, png.toString("base64"))
      .then(({ width, height, text }) => ({ width, height, data: [...Buffer.from(text, "latin1")] }));
  }
}

/** Publishes a site with the files that `prepare` gives, for all tests of a file. Each test has a fresh profile. */
export function useSite(prepare = () => []) {
  const site = { folder: newFolder() };
  let browser;
  let contexts;
  let tabs;

  /** A tab in a new profile. */
  site.newVisitor = async (options = {}) => {
    const permissions = ["clipboard-read", "clipboard-write"];
    contexts.push(
      await browser.newContext({
        viewport: { width: 1280, height: 720 },
        // Without a GPU, drawing takes most of the time.
        deviceScaleFactor: 0.5,
        locale: "en-US",
        permissions,
        ...options,
      }),
    );
    return site.newTab();
  };
  /** Another tab in the latest profile. */
  site.newTab = async () => {
    tabs.push(new Tab(await contexts.at(-1).newPage()));
    return tabs.at(-1);
  };
  site.open = async (fragment = "", options = {}) => {
    const tab = await site.newVisitor(options);
    await tab.goTo(site.host.address + fragment);
    return tab;
  };
  /** The part from the # of a link that the desktop's Pitchlab makes. */
  site.fragmentOf = (...words) => new URL(pitchlab("link", ...words)).hash;

  before(async () => {
    pitchlab("site", ...prepare(site.folder), "-o", `${site.folder}/site`);
    [browser, site.host] = await Promise.all([launch(), serve(`${site.folder}/site`)]);
  });
  beforeEach(() => {
    [contexts, tabs] = [[], []];
    Object.assign(site.host, { requests: [], bytes: 0, isDown: false });
  });
  afterEach(async () => {
    await Promise.all(contexts.map((context) => context.close()));
    assert.deepEqual(
      tabs.flatMap((tab) => tab.errors),
      [],
    );
  });
  after(async () => {
    await browser.close();
    site.host.close();
  });
  return site;
}
