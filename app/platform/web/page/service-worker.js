// Lets the site work offline. The host is always asked first, so a new version shows at the next visit.
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const site = worker.registration.scope;

/** @param {FetchEvent} event */
async function answer(event) {
  const cache = await caches.open(`pitchlab ${site}`);
  const address = event.request.url.replace(/[?#].*/, "").replace(/index\.html$/, "");
  // Files of two versions must not meet, so the browser's own copies are checked with the host.
  const response = await fetch(event.request, { cache: "no-cache" }).catch(() => undefined);
  const kept = await cache.match(address);
  if (!response || response.status >= 500) return kept ?? response ?? Response.error();
  // Other pages may lie in the site's folder, and are none of its business.
  const isOwn = kept !== undefined || /^(fonts|scenes)\//.test(address.slice(site.length));
  if (response.status === 200 && isOwn) event.waitUntil(cache.put(address, response.clone()));
  if (response.status === 404) event.waitUntil(cache.delete(address));
  return response;
}

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(site)) event.respondWith(answer(event));
});
