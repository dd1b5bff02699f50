// The clicks that Python has not answered, kept so that a reload loses none. A frame acknowledges
// a click and stores its effect together, so a click that is kept here has had no lasting effect.

import { recall, retain } from "./tab-memory.js";

/**
 * @typedef {{key: string, scene?: string, text?: string}} Act
 * @typedef {object} Entry
 * @property {string} owner The account's id; empty for a guest.
 * @property {Record<string, string>} link Of the screen on which the click was made.
 * @property {Act} act
 * @property {number} number Of the message that carries it; 0 if an earlier page sent that.
 */

const MOST = 200;

/** @param {boolean} outlivesPage A notebook's widget does not come back after a reload. */
export function openUnanswered(outlivesPage) {
  const stored = outlivesPage ? recall("unanswered") : null;
  /** @type {Entry[]} */
  let entries = Array.isArray(stored) ? stored.map((entry) => ({ ...entry, number: 0 })) : [];

  /** @param {Entry[]} next */
  function replace(next) {
    if (outlivesPage && next.length !== entries.length) retain("unanswered", next);
    entries = next;
  }

  return {
    /** @param {Entry} entry */
    add: (entry) => replace([...entries, entry].slice(0, MOST)),
    /** @param {(number: number) => boolean} isAwaited */
    keep: (isAwaited) => replace(entries.filter(({ number }) => !number || isAwaited(number))),
    /** They wait for the player who made them, however many others come first. @param {string} owner */
    inherited: (owner) => entries.filter((entry) => !entry.number && entry.owner === owner),
    /**
     * @param {Entry[]} sent
     * @param {number} number
     */
    resent(sent, number) {
      for (const entry of sent) entry.number = number;
    },
  };
}
