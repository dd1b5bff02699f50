// The exported game's page: it downloads Python for its worker, and then carries their messages.

import { openCanvas } from "../../runtime/scripts/lamps.js";
import { openPage } from "./page.js";

const DOWNLOAD_SHARE = 0.85; // of the progress bar; the rest is Python's start
const STEPS = 25; // in which it grows, since each is a frame to draw

const page = openPage({ pauseInPlay: 1000, install: installLanguage, giveUp });
/**
 * See export/game.py.
 * @type {{
 *   worker: string,
 *   offline: string,
 *   parts: import("./python.js").Parts,
 *   catalogues: Record<string, string>,
 *   packs: Record<string, {file: string, size: number}>,
 *   modes: string[],
 * }}
 */
const { worker: workerFile, offline, parts, packs, modes, catalogues } = page.config;
const total = Object.values(packs).reduce((sum, { size }) => sum + size, 0);
let received = 0;
/** @type {Worker | undefined} */
let python;
/** @type {Set<string>} */
const installed = new Set();

/** @param {import("./page.js").Cause} cause */
function fail(cause) {
  // A stale copy of this page names files that are gone, and a reload alone might get it again.
  if (cause === "download") fetch(location.href, { cache: "reload" }).catch(() => {});
  page.fail(cause);
}

/**
 * The packs are compressed already, so that it does not matter whether the host compresses.
 * The worker inflates them, since that would hold up the player's first taps here.
 * @param {Worker} worker
 * @param {string} pack
 */
async function download(worker, pack) {
  const { body } = await fetch(packs[pack].file);
  const reader = /** @type {ReadableStream<Uint8Array>} */ (body).getReader();
  for (let { value } = await reader.read(); value; { value } = await reader.read()) {
    received += value.length;
    page.advance((DOWNLOAD_SHARE * Math.ceil((STEPS * received) / total)) / STEPS);
    worker.postMessage({ pack, chunk: value });
  }
  worker.postMessage({ pack });
}

/** @param {string} language */
async function installLanguage(language) {
  if (catalogues[language] && !installed.has(language)) {
    const { body } = await fetch(catalogues[language]);
    const bytes = await new Response(body?.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
    python?.postMessage({ language, bytes }, [bytes]);
    installed.add(language);
    keepLanguages();
  }
}

/** The service worker keeps only the languages that have been used here. */
function keepLanguages() {
  const files = [...installed].flatMap((language) => [catalogues[language], page.words.files[language]]);
  if (window === window.top) navigator.serviceWorker?.controller?.postMessage(files);
}

/** Python gets the kept modes now, since an update in another tab would take them away. */
function handOverModes() {
  if (!navigator.serviceWorker?.controller) return;
  for (const mode of modes) {
    caches
      .match(mode)
      .then((kept) => kept?.arrayBuffer())
      .then((bytes) => bytes && python?.postMessage({ mode, bytes }, [bytes]));
  }
}

/** Playing offline and installing are for a site's own page. A portal's frame is left alone. */
function keepForOffline() {
  if (window !== window.top) return;
  navigator.serviceWorker?.addEventListener("controllerchange", keepLanguages);
  navigator.serviceWorker?.addEventListener("controllerchange", handOverModes);
  handOverModes();
  navigator.serviceWorker?.register(offline).catch(() => {});
}

/** A new version that will not start gives way to the one that is kept for offline play. */
async function giveUp() {
  // offline.js keeps a version's page last, once it has all the rest.
  const kept = navigator.serviceWorker?.controller && (await caches.match(new URL(".", location.href)));
  const html = await kept?.text();
  if (!html || html.includes(offline)) return undefined;
  python?.terminate();
  return html;
}

/** @param {Worker} worker */
function run(worker) {
  const canvas = openCanvas();
  worker.addEventListener("message", ({ data }) => {
    if (data.failure) fail(data.failure);
    const frame = data.frame && JSON.parse(data.frame);
    if (frame) {
      canvas.paint(frame);
      page.receive(frame);
    }
    if (data.isReady) {
      page.connect(canvas.element, (message) => worker.postMessage({ message: JSON.stringify(message) }));
      keepForOffline();
    }
  });
  // The event does not say whether the script was missing or forbidden.
  worker.addEventListener("error", async () => {
    const isThere = (await fetch(workerFile).catch(() => null))?.ok;
    fail(isThere ? "worker" : "download");
  });
  const [loader, glue] = [parts.loader, parts.glue].map((file) => new URL(file, location.href).href);
  worker.postMessage({ parts: { ...parts, loader, glue } });
  // The game's own pack comes last, while the worker is busy starting Python.
  Promise.all([download(worker, "wasm"), download(worker, "stdlib")])
    .then(() => download(worker, "game"))
    .catch(() => fail("download"));
}

if (location.protocol === "file:") fail("file");
else if (typeof WebAssembly === "undefined") fail("wasm");
else if (typeof DecompressionStream === "undefined") fail("old");
else {
  try {
    python = new Worker(workerFile, { type: "module" });
    run(python);
  } catch {
    fail("worker");
  }
}
