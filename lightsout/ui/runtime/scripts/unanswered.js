// The clicks that Python has not answered, kept so that no reload or closed tab loses one. A frame
// acknowledges a click and stores its effect together, so a click kept here has had no effect.
//
// Each page has a list of its own, and a new page takes over what its player left in the others.
// Should one of those be open still, both make the same clicks on the same board, and agree.

import { attempt } from "./local-store.js";

/**
 * @typedef {{key: string, scene?: string, text?: string}} Act
 * @typedef {object} Entry
 * @property {string} owner The account's id; empty for a guest.
 * @property {Record<string, string>} link Of the screen on which the click was made.
 * @property {Act} act
 * @property {string} [stamp] Of the stored play that was on show. Python drops the click if that has changed.
 * @property {number} number Of the message that carries it.
 */

const MOST = 200;
const LISTS = /^lightsout\.unanswered\./;

/** @param {string} text @returns {Entry[]} */
const parse = (text) =>
  attempt(() => JSON.parse(text).filter((/** @type {Entry} */ { link, act }) => link && act.key)) ?? [];

/** @param {ReturnType<typeof import("./device.js").openDevice>} device */
export function openUnanswered(device) {
  const ownKey = `lightsout.unanswered.${Date.now()}${Math.random().toString(36).slice(1)}`;
  /** @type {Entry[]} */
  let entries = [];

  /** @type {(key: string, list: Entry[]) => void} */
  const store = (key, list) => device.write(key, list.length ? JSON.stringify(list) : null);

  /** @param {Entry[]} next */
  function replace(next) {
    if (JSON.stringify(next) !== JSON.stringify(entries)) store(ownKey, next);
    entries = next;
  }

  /** Remove some from the lists of other pages, and give them. @param {(entry: Entry) => boolean} isWanted */
  function take(isWanted) {
    const others = device.find(LISTS).filter(([key]) => key !== ownKey);
    return others.sort().flatMap(([key, text]) => {
      const list = parse(text);
      const rest = list.filter((entry) => !isWanted(entry));
      if (rest.length < list.length || !list.length) store(key, rest);
      return list.filter(isWanted);
    });
  }

  return {
    /** In the lists of all pages. @param {string} owner */
    waiting: (owner) =>
      device
        .find(LISTS)
        .sort()
        .flatMap(([, text]) => parse(text).filter((entry) => entry.owner === owner)),
    /** They wait for the player who made them, however many others come first. @param {string} owner */
    inherit: (owner) => take((entry) => entry.owner === owner).slice(0, MOST),
    /** @param {Entry[]} added */
    add(added) {
      // Clicks left on this very screen were meant for a board that has now moved on.
      take(({ owner, act }) => added.some((entry) => entry.owner === owner && entry.act.scene === act.scene));
      replace([...entries, ...added].slice(0, MOST));
    },
    /**
     * A frame has come, so the clicks that it does not answer now follow on from its stamp.
     * @param {(number: number) => boolean} isAwaited
     * @param {string | undefined} before
     * @param {string | undefined} stamp
     */
    keep(isAwaited, before, stamp) {
      const awaited = entries.filter(({ number }) => isAwaited(number));
      replace(awaited.map((entry) => (entry.stamp === before ? { ...entry, stamp } : entry)));
    },
  };
}
