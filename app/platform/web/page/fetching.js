// Fetches the site's files, and keeps a copy of each for service-worker.js to give when there is no network.
import { tr } from "./cover.js";

/** The folder of the site. Several sites may share a host, so it also names what each stores. */
export const siteAddress = new URL(".", location.href).href;

/** A page without HTTPS has no cache, and one in a frame may be refused it. */
const cache = globalThis.caches?.open(`pitchlab ${siteAddress}`).catch(() => undefined);

/** @type {Promise<unknown>[]} */
const copying = [];

/** @param {string} path */
export async function fetchFile(path) {
  const response = await fetch(path).catch(() => undefined);
  if (!response?.ok) throw new Error(tr("page.not_fetched", path));
  // The service worker makes the copies, once there is one.
  if (!navigator.serviceWorker?.controller) {
    const copy = response.clone();
    copying.push(Promise.resolve(cache).then((open) => open?.put(path, copy).catch(() => {})));
  }
  return response;
}

/** @param {string} path Without the ending .pack, which stands for gzip. */
export async function fetchPacked(path) {
  const response = await fetchFile(`${path}.pack`);
  return new Response(response.body?.pipeThrough(new DecompressionStream("gzip")), {
    headers: { "Content-Type": "application/wasm" },
  });
}

/**
 * @param {Files} files
 * @param {string} path
 * @param {Response | Blob} source
 */
export async function putFile(files, path, source) {
  files.writeFile(path, new Uint8Array(await source.arrayBuffer()), { canOwn: true });
}

/**
 * Keeps what the browser has fetched by itself, and the published scenes. Gives whether the site now works offline.
 * @param {string[]} scenes
 */
export async function prepareForOffline(scenes) {
  try {
    const open = await cache;
    if (!open) return false;
    await navigator.serviceWorker.register("service-worker.js");
    const loaded = performance.getEntriesByType("resource").map((entry) => entry.name);
    const own = loaded.filter((address) => /\.(js|css|svg)$|texts\.json$/.test(address));
    for (const path of [siteAddress, ...own, ...scenes]) {
      if (!(await open.match(path))) await open.add(path);
    }
    await Promise.all([navigator.serviceWorker.ready, ...copying]);
    return true;
  } catch {
    // The site then needs the network, and nothing else is lost.
    return false;
  }
}
