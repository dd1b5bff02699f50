// The browser's storage, any of which may be blocked or full.

const OUR_KEYS = /^(mesa_local_)?lights_?out/;
const ORIGINAL = "mesa_local_lights_out_progress"; // the original game's, which we never write
const MARK = "lightsout-mark"; // which we never remove, so that its absence shows another's hand
const WIPE_MS = 200; // a page that removes every key, one by one, is done by then

/**
 * The outcome of `work`; undefined if the browser refuses it.
 * @type {<T>(work: () => T) => T | undefined}
 */
export function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** A portal may serve many games from one origin. @param {string} name */
const tabKey = (name) => `lightsout.${name}.${location.pathname}`;

/** What `retain` has kept. @param {string} name @returns {any} */
export function recall(name) {
  const kept = attempt(() => JSON.parse(sessionStorage.getItem(tabKey(name)) ?? "null"));
  return kept === undefined ? history.state?.[name] : kept;
}

/**
 * Keep a small value for as long as the tab, reloads included. Without sessionStorage the history
 * entry stands in, though browsers limit how often a page may write that.
 * @type {(name: string, value: unknown) => void}
 */
export function retain(name, value) {
  try {
    sessionStorage.setItem(tabKey(name), JSON.stringify(value));
  } catch {
    attempt(() => history.replaceState({ ...history.state, [name]: value }, ""));
    dispatchEvent(new Event("lightsout:remembered"));
  }
}

/** @returns {Record<string, string>} */
const stored = () =>
  Object.fromEntries((attempt(() => Object.entries(localStorage)) ?? []).filter(([key]) => OUR_KEYS.test(key)));

/** @param {string} key */
const isMissing = (key) => typeof attempt(() => localStorage.getItem(key)) !== "string";

/**
 * localStorage that keeps what it is given. Where it cannot, the tab's memory stands in, which at
 * least survives a reload. If another page on the origin empties it, we fill it again.
 */
export function openLocalStore() {
  /** @type {Record<string, string | null>} The writes that localStorage has not taken. */
  const spare = { ...recall("spare") };
  const known = stored();
  let retained = JSON.stringify(spare);

  /** Whatever a wipe has removed becomes a spare, and is written again. */
  function flush() {
    if (!(MARK in spare) && isMissing(MARK)) {
      for (const [key, text] of Object.entries({ ...known, [MARK]: "1" })) {
        if (!(key in spare || key === ORIGINAL) && isMissing(key)) spare[key] = text;
      }
    }
    for (const [key, text] of Object.entries(spare)) {
      attempt(() => {
        if (text === null) localStorage.removeItem(key);
        else localStorage.setItem(key, text);
        delete spare[key];
      });
      if (text === null) delete known[key];
      else known[key] = text;
    }
    if (retained !== JSON.stringify(spare)) retain("spare", spare);
    retained = JSON.stringify(spare);
  }

  /** @type {Set<(key: string, text: string | null) => void>} */
  const listeners = new Set();

  /** @type {(key: string, text: string | null) => void} Another page has written to `key`. */
  function notice(key, text) {
    delete spare[key];
    if (text === null) delete known[key];
    else known[key] = text;
    for (const listener of listeners) listener(key, text);
  }

  /** Notice all that has changed, also while this page was frozen and heard nothing. */
  function catchUp() {
    flush();
    const found = stored();
    for (const key of Object.keys({ ...known, ...found })) {
      if (!(key in spare) && found[key] !== known[key]) notice(key, found[key] ?? null);
    }
  }

  addEventListener("storage", ({ key, newValue, storageArea }) => {
    if (key === null || newValue === null) setTimeout(catchUp, WIPE_MS);
    else if (storageArea !== sessionStorage && OUR_KEYS.test(key)) notice(key, newValue);
  });
  document.addEventListener("visibilitychange", catchUp);
  flush();

  return {
    listeners,
    isDurable: () => !Object.keys(spare).length,
    items: () => ({ ...stored(), ...spare }),
    /** @type {(key: string, text: string | null) => void} */
    write(key, text) {
      spare[key] = text;
      flush();
    },
  };
}
