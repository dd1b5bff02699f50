// The browser's storage, under the keys that Python knows (see mesa/storage.py).

import { openLocalStore } from "./local-store.js";

const OUR_KEYS = /^(mesa_local_)?lightsout\.(?!damaged|unanswered)|^mesa_local_lights_out_progress$/;
export const HEIR_KEY = "lightsout.heir";

// A playtest build has a save and a log of its own, beside those of a release on the same origin.
const { playtest } = JSON.parse(document.getElementById("lo-config")?.textContent ?? "{}");
export const ownKey = (key) => (playtest ? key.replace(/lightsout\.(?!language)/, "lightsout-playtest.") : key);
const plainKey = (key) => key.replace("lightsout-playtest.", "lightsout.");

let shared;

/** Earlier playtest builds used the plain keys. If one has logged play here, that was its save. */
function takeOverOldPlaytest(store) {
  const entries = Object.entries(store.items());
  const isLog = (key) => key.startsWith("lightsout.playtest.");
  if (entries.some(([key]) => key !== plainKey(key)) || !entries.some(([key]) => isLog(key))) return;
  for (const [key, text] of entries) {
    store.write(ownKey(key), text);
    if (isLog(key)) store.write(key, null);
  }
}

function openSandbox() {
  const spare = {};
  return { items: () => spare, write: (key, text) => (spare[key] = text), isDurable: () => false, listeners: new Set() };
}

export function openDevice(isSandbox) {
  const store = isSandbox ? openSandbox() : (shared ??= openLocalStore());
  if (playtest) takeOverOldPlaytest(store);
  let persistence;
  let wasFull = false; // as Python was told

  const isOwn = (key) => key === ownKey(plainKey(key));
  const read = (key) => store.items()[ownKey(key)] ?? null;
  const write = (key, text) => void store.write(ownKey(key), text);

  function isDurable() {
    wasFull ||= !store.isDurable();
    return store.isDurable();
  }

  function find(pattern) {
    const entries = Object.entries(store.items()).filter(([key, text]) => text !== null && isOwn(key));
    return entries.map(([key, text]) => [plainKey(key), text]).filter(([key]) => pattern.test(key));
  }

  return {
    read,
    write,
    find,
    snapshot: () => ({ items: Object.fromEntries(find(OUR_KEYS)), durable: isDurable() }),
    /** True once, when a storage that was full has taken all that waited. */
    isFreed() {
      const isNews = wasFull && store.isDurable();
      if (isNews) wasFull = false;
      return isNews;
    },
    swap(key, expected, text) {
      // Python sees half of a character as "?".
      if ((read(key)?.replace(/\p{Surrogate}/gu, "?") ?? null) === expected) write(key, text);
      else for (const listener of store.listeners) listener(ownKey(key), read(key));
      // Once there is progress, the browser should not evict it.
      if (!isSandbox && key.startsWith("lightsout.copy.")) persistence ??= navigator.storage?.persist?.().catch(() => {});
      return [read(key), isDurable()];
    },
    onChange(listener, signal) {
      const relay = (key, text) => isOwn(key) && OUR_KEYS.test(plainKey(key)) && listener(plainKey(key), text);
      store.listeners.add(relay);
      signal.addEventListener("abort", () => store.listeners.delete(relay));
    },
  };
}
