// The hosted game's shell. The SDK speaks only to its own parent, so this page passes its messages
// on between the game below and the portal above, and to no other window.

const RETRY_MS = 5000;
const GREETING_MS = 1000; // after a page has loaded, for its greeting to arrive
const PATIENCE_MS = 15_000;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const frame = /** @type {HTMLIFrameElement} */ (element("lo-hosted"));
const notice = element("lo-notice");
const game = new URL(JSON.parse(element("lo-config").textContent ?? "").game);
for (const [name, value] of new URLSearchParams(location.search)) game.searchParams.set(name, value);

let portalOrigin = "*"; // until the portal has spoken
let isGreeted = false;
let timer = 0;

/** @param {() => void} step @param {number} delay */
function next(step, delay) {
  clearTimeout(timer);
  timer = setTimeout(step, delay);
}

/** @param {"loading" | "down" | "refused" | null} cause */
function say(cause) {
  for (const text of notice.querySelectorAll("p")) text.hidden = text.dataset.cause !== cause;
  [notice.hidden, frame.inert] = [!cause, Boolean(cause)];
}

function load() {
  frame.contentWindow?.location.replace(game);
  next(findCause, PATIENCE_MS);
}

/** A frame that shows no game does not say why. A server that answers has refused to be framed. */
async function findCause() {
  const asking = timer;
  const health = fetch(new URL("health", game), { signal: AbortSignal.timeout(RETRY_MS) });
  const isUp = (await health.catch(() => null))?.ok;
  if (asking !== timer) return;
  // Every window above the game needs a flag. Some browsers tell only the nearest, or hide them.
  const above = location.ancestorOrigins ?? (document.referrer ? [new URL(document.referrer).origin] : []);
  const origins = new Set([location.origin, ...(parent === window ? [] : above)]);
  element("lo-flags").textContent = [...origins].map((origin) => `--frame-ancestor ${origin}`).join(" ");
  say(isUp ? "refused" : "down");
  next(load, RETRY_MS);
}

frame.addEventListener("load", () => {
  if (!isGreeted) next(findCause, GREETING_MS);
  isGreeted = false;
});

addEventListener("message", ({ source, origin, data }) => {
  if (source === frame.contentWindow && origin === game.origin) {
    if (data === "lights-out:here") {
      isGreeted = true;
      next(() => {}, 0);
      say(null);
      frame.focus();
    } else if (data?.source === "mesa-sdk" && parent !== window) parent.postMessage(data, portalOrigin);
  } else if (source === parent && parent !== window && `${data?.type}`.startsWith("mesa:")) {
    if (origin !== "null") portalOrigin = origin;
    frame.contentWindow?.postMessage(data, game.origin);
  }
});

say("loading");
load();
