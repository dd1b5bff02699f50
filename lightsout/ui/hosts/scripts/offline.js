// The exported game's service worker. The page comes from the network when it can, so a new version
// arrives with the next visit, and names a new worker. Every other file has its version in its name.

/** @type {any} The worker's scope, whose types cannot be loaded beside the page's. */
const worker = globalThis;
/** @type {string[]} export/game.py puts this list above the script. */
const FILES = worker.FILES;

const PAGE_WAIT_MS = 3000;
const home = worker.registration.scope;
const ownName = location.pathname.split("/").at(-1) ?? "";
// Several games may share an origin, and so its caches.
const family = `lightsout ${home} `;
const cacheName = family + ownName;

// A file host may call an old page fresh: every zip dates its files alike.
const freshPage = () => fetch(`${home}index.html`, { cache: "reload" });

/** @param {string[]} files */
async function keep(files) {
  const cache = await caches.open(cacheName);
  await cache.addAll(files.map((file) => new Request(file, { cache: "force-cache" })));
}

async function keepAll() {
  const [cache, page] = await Promise.all([caches.open(cacheName), freshPage()]);
  const text = await page.text();
  if (!text.includes(ownName)) throw new Error("A later version has been published meanwhile.");
  await keep(FILES);
  await cache.put(home, new Response(text, { headers: page.headers }));
  await worker.skipWaiting();
}

async function dropOlder() {
  const older = (await caches.keys()).filter((name) => name.startsWith(family) && name !== cacheName);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function respond(request) {
  const path = request.url.split(/[?#]/)[0];
  const isPage = request.mode === "navigate" && [home, `${home}index.html`].includes(path);
  const kept = await caches.match(isPage ? home : request, { cacheName, ignoreVary: true });
  if (!isPage || !kept) return kept ?? fetch(request);
  /** @type {Promise<undefined>} */
  const late = new Promise((resolve) => setTimeout(resolve, PAGE_WAIT_MS));
  const fresh = await Promise.race([freshPage().catch(() => undefined), late]);
  // A navigation may not be answered with a response that was redirected, as index.html often is.
  return fresh?.ok ? new Response(fresh.body, { headers: fresh.headers }) : kept;
}

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(keepAll()));
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(dropOlder()));
// A page names the files of the languages that its player uses.
worker.addEventListener("message", (/** @type {any} */ event) => event.waitUntil(keep(event.data).catch(() => {})));
worker.addEventListener("fetch", (/** @type {any} */ event) => event.respondWith(respond(event.request)));
