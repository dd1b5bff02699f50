// Keeps the address bar and the history in step with the screen.
//
// The history is the path from the menu to the present screen: going deeper adds an entry, going
// up goes back, and going sideways replaces one. Each entry's state lists the depths on its path.
// A portal's history is its own, so a frame adds no entry. It remembers its address instead,
// because the portal's reload would open it at the start again.

import { attempt, recall, retain } from "./local-store.js";

/**
 * @typedef {Record<string, string>} Link
 * @typedef {ReturnType<typeof openAddress>} Address
 */

const LONGEST_VALUE = 2000;
const LONGEST_ADDRESS = 500;
const TRAVEL_MS = 1000;

/** Whether this is the game's own page, and not a notebook. Only that has an address of ours. */
export const ownsPage = () => "lightsOut" in document.body.dataset;

/** @param {string[]} names The parameters of a query that are ours. */
export function openAddress(names) {
  const isFramed = window !== window.top;
  const earlier = isFramed ? recall("address") : null;
  const isReturning = earlier && [earlier.entry, earlier.search].includes(location.search);
  const entry = isReturning ? earlier.entry : location.search;
  let owner = isReturning ? earlier.owner : "";
  /** @type {{search: string, depth: number} | null} */
  let wanted = null;
  let travel = 0;
  /** @type {(link: Link) => void} */
  let onVisit = () => {};
  let state = history.state;

  if (isReturning) write("replaceState", earlier.search);
  let shown = link();

  /** @returns {Link} */
  function link(search = location.search) {
    const query = new URLSearchParams(search);
    const ours = names.filter((name) => query.has(name));
    return Object.fromEntries(ours.map((name) => [name, query.get(name)?.slice(0, LONGEST_VALUE) ?? ""]));
  }

  /** @param {Record<string, string | null>} values */
  function searchWith(values) {
    const query = new URLSearchParams(location.search);
    for (const name of names) query.delete(name);
    for (const [name, value] of Object.entries(values)) if (value) query.set(name, value);
    return `${query}` && `?${query}`;
  }

  /** @type {(method: "pushState" | "replaceState", search: string, changes?: object) => void} */
  function write(method, search, changes) {
    // Browsers limit how often a page may do this.
    attempt(() => history[method]({ ...history.state, ...changes }, "", location.pathname + search + location.hash));
    if (isFramed) retain("address", { entry, search, owner });
  }

  function settle() {
    clearTimeout(travel);
    travel = 0;
    if (!wanted) return;
    const { search, depth } = wanted;
    /** @type {number[]} */
    const depths = isFramed ? [] : (history.state?.depths ?? []);
    const above = depths.filter((other) => other < depth);
    const steps = depths.length - above.length - 1;
    if (steps > 0) {
      state = history.state;
      // Browsers keep only so many entries, and say nothing when asked for one that is gone.
      travel = setTimeout(() => {
        write("replaceState", search, { depths: [] });
        settle();
      }, TRAVEL_MS);
      history.go(-steps);
      return;
    }
    wanted = null;
    write(steps < 0 && depths.length ? "pushState" : "replaceState", search, { depths: [...above, depth] });
  }

  addEventListener("popstate", () => {
    // The entry has old copies of whatever else the page keeps in its state.
    write("replaceState", location.search, { ...state, depths: history.state?.depths });
    if (travel) settle();
    else onVisit(link());
  });
  addEventListener("lightsout:remembered", () => {
    state = history.state;
  });

  return {
    link: () => link(),
    /** The link of the screen on show, which lags behind the address just after Back or Forward. */
    shown: () => shown,
    /** An address that a friend could open. A frame's own would leave them without an account. */
    own: () => (isFramed ? "" : `${location.origin}${location.pathname}`.slice(0, LONGEST_ADDRESS)),

    /** @param {(link: Link) => void} listener */
    onVisit(listener) {
      onVisit = listener;
    },

    /**
     * One member's place in the game is not the next one's.
     * @param {string} player The account's id; empty for a guest.
     * @param {boolean} hasLeft Whether a member has just signed out.
     */
    claim(player, hasLeft) {
      const isAnother = player && owner && player !== owner;
      owner = player || (hasLeft ? "" : owner);
      if (hasLeft || isAnother) write("replaceState", hasLeft ? searchWith({}) : entry);
    },

    /**
     * @param {Record<string, string | null>} values
     * @param {number} depth
     * @param {boolean} isStale The player has gone elsewhere since, and Python is yet to hear of it.
     */
    show(values, depth, isStale) {
      const search = searchWith(values);
      shown = link(search);
      if (isStale) return;
      wanted = { search, depth };
      if (!travel) settle();
    },
  };
}
