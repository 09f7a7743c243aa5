// Loads the program and starts it. Whatever ends it, the user is told why and keeps the work.
import { App } from "./app.js";
import { causeOf, element, loadTexts, showCover, tr } from "./cover.js";
import { fetchFile, fetchPacked, putFile } from "./fetching.js";
import { paint } from "./painter.js";
import createProgram from "./program.js";
import { Storage } from "./storage.js";
import { Tasks } from "./tasks.js";
import { download } from "./transfers.js";

const FONTS = ["DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "DejaVuSansMono.ttf", "DejaVuSansMono-Bold.ttf"];

const isCompact = /[#&]compact(&|$)/.test(location.hash);
const storage = isCompact ? undefined : new Storage();
/** @type {App | undefined} */
let app;
let hasEnded = false;

// For when the open scene is what ends the program. Unsaved work is then offered, and not opened unasked.
function startAfresh() {
  history.replaceState(null, "", "#new");
  location.reload();
}

/** @param {string} message */
async function end(message) {
  if (hasEnded) return;
  hasEnded = true;
  app?.stop();
  const scenes = (await storage?.unsavedScenes().catch(() => undefined)) ?? [];
  /** @type {Record<string, () => void>} */
  const choices = { "page.reload": () => location.reload() };
  if (app && storage) choices["page.start_afresh"] = startAfresh;
  if (scenes.length === 0) return showCover(message, choices);
  choices["page.download_work"] = () => {
    for (const scene of scenes) download("scene.json", scene);
  };
  showCover(`${message}\n${tr("page.work_is_kept")}`, choices);
}

/** @param {unknown} error */
function fail(error) {
  console.error(error);
  const cause = causeOf(error);
  if (/memory|allocation failed/i.test(cause) && !/out of bounds/.test(cause)) return end(tr("page.out_of_memory"));
  end(error instanceof WebAssembly.CompileError ? tr("page.too_old") : tr("page.failed", cause));
}

function hasWebGl() {
  const context = document.createElement("canvas").getContext("webgl2");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return context !== null;
}

/**
 * @param {Tasks} tasks
 * @returns {Promise<Program>}
 */
function loadProgram(tasks) {
  const host = {
    tasks,
    paint,
    tell: (/** @type {Message} */ message) => app?.take(message),
    takeEvents: () => app?.takeEvents(),
  };
  return new Promise((succeed, refuse) => {
    /**
     * @param {WebAssembly.Imports} imports
     * @param {(instance: WebAssembly.Instance) => void} use
     */
    const instantiateWasm = (imports, use) => {
      WebAssembly.instantiateStreaming(fetchPacked("program"), imports).then(({ instance }) => use(instance), refuse);
    };
    createProgram({ host, instantiateWasm }).then(succeed, refuse);
  });
}

/** A reload goes on where it was, and so does the site's plain address. A link is opened afresh. */
async function findEarlierVisit() {
  /** @type {Visited | undefined} */
  const reloaded = history.state ?? undefined;
  const earlier = reloaded ?? (location.hash.length > 1 ? undefined : storage?.lastVisited);
  await storage?.load(earlier?.session, reloaded !== undefined);
  return earlier;
}

async function start() {
  await Promise.all([loadTexts(), storage?.open()]);
  showCover(tr("page.loading"));
  if (!globalThis.WebAssembly || !globalThis.DecompressionStream) return end(tr("page.too_old"));
  if (!hasWebGl()) return end(tr("page.no_webgl"));
  element("window").addEventListener("webglcontextlost", () => end(tr("page.lost_graphics")));

  const tasks = new Tasks();
  const [program, site, earlier, ...fonts] = await Promise.all([
    loadProgram(tasks),
    fetchFile("site.json").then((response) => response.json()),
    findEarlierVisit(),
    ...FONTS.map((name) => fetchPacked(`fonts/${name}`)),
  ]);
  tasks.program = program;
  for (const folder of ["/files", "/fonts", "/site", "/state"]) program.FS.mkdirTree(folder);
  await Promise.all(fonts.map((font, index) => putFile(program.FS, `/fonts/${FONTS[index]}`, font)));

  const started = new App(program, tasks, site, storage, fail);
  app = started;
  window.pitchlab = { describe: () => started.describe() };
  await started.visit(location.hash, earlier?.place ?? null, true);
}

start().catch(fail);
