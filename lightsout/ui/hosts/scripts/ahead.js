// Shows the screens that Python rendered ahead (see ui/ahead.py), until Python itself takes over.
//
// A foreseen click only changes the screen and the address. A press on a light is forecast, and
// stored with the other unanswered clicks, so that Python replays it once, even after a reload.
// Any other click waits until Python comes or the player does something else.

import { openDevice } from "../../runtime/scripts/device.js";
import { openCanvas } from "../../runtime/scripts/lamps.js";
import { attempt } from "../../runtime/scripts/local-store.js";
import { openUnanswered } from "../../runtime/scripts/unanswered.js";

/**
 * @typedef {import("../../runtime/scripts/address.js").Link} Link
 * @typedef {import("../../runtime/scripts/unanswered.js").Act} Act
 * @typedef {import("../../runtime/scripts/client.js").Portal} Portal
 * @typedef {import("../../runtime/scripts/lamps.js").Lamps} Lamps
 * @typedef {object} Screen
 * @property {Link} link
 * @property {number} depth
 * @property {string} scene
 * @property {string} html
 * @property {Record<string, number>} leads By an action's key, the place of the screen that it opens.
 * @property {number[] | null} lights
 * @property {number} lamps
 * @typedef {{screens: Screen[], lamps: (Lamps | null)[]}} Screens
 * @typedef {object} Config
 * @property {string} version Of the game and its levels.
 * @property {string[]} saves The portal's keys for a member's progress.
 */

// Outside the keys of the local store, which would call the game unsaved if this did not fit.
const KEPT_KEY = `screens-of-lightsout.${location.pathname}`;
const IDLE_KEYS = /^lightsout\.(language|device|guest|heir)/; // none of which a screen shows

/** @param {string} packed @returns {Promise<Screens>} */
function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/** @returns {{stamp?: string, packed?: string}} */
const kept = () => attempt(() => JSON.parse(localStorage.getItem(KEPT_KEY) ?? "")) ?? {};

/**
 * @param {object} page
 * @param {Config} page.config
 * @param {import("./words.js").PageWords} page.words
 * @param {import("../../runtime/scripts/address.js").Address} page.address
 * @param {(picture?: {html: string, lamps: Lamps | null}, canvas?: HTMLElement) => void} page.show With none, the first screen.
 */
export function openAhead({ config, words, address, show }) {
  const device = openDevice(false);
  const unanswered = openUnanswered(device);
  const canvas = openCanvas();
  /** @type {Screens | undefined} */
  let known;
  /** @type {Screen | undefined} */
  let shown;
  /** @type {Act[]} */
  let made = [];
  let owner = "";
  /** The stamp of the screens that Python was last asked for, and what it is by now. */
  let asked = { stamp: "", now: () => "" };

  const stored = () => Object.entries(device.snapshot().items).filter(([key]) => !IDLE_KEYS.test(key));

  /** Sums up all that a player's screens are made from. @param {string} player @param {string} language */
  function stamp(player, language) {
    let sum = 0;
    for (const letter of JSON.stringify(stored().sort())) sum = (Math.imul(sum, 31) + letter.charCodeAt(0)) | 0;
    return JSON.stringify([config.version, player, language, sum]);
  }

  /** A newcomer's screens, or else those that this very player left. @param {Portal} portal */
  async function choose(portal) {
    const { kind, id } = portal.account();
    const { language, ahead } = await words.arrived();
    if (stored().length) return kept().stamp === stamp(id, language) ? kept().packed : undefined;
    const reads = kind === "member" ? config.saves.map((key) => portal.call(kind, id, "data.getItem", key)) : [];
    return (await Promise.all(reads)).some(Boolean) ? undefined : ahead;
  }

  /** @param {Screen | undefined} screen */
  function open(screen) {
    shown = screen;
    if (!screen || !known) return show();
    const lamps = known.lamps[screen.lamps];
    canvas.paint({ lights: screen.lights, lamps });
    show({ html: screen.html, lamps }, canvas.element);
    address.show(screen.link, screen.depth, false);
  }

  /** A link may leave out a tab. @param {Link} link */
  const visit = (link) =>
    open(known?.screens.find((screen) => Object.entries(link).every(([name, value]) => screen.link[name] === value)));

  return {
    visit,
    /** The clicks that the screens on show have not had an answer to. */
    made: () => made,

    /**
     * Find the screens of whoever is at the portal now. Gives a function that puts them to use.
     * @param {Portal} portal
     */
    async prepare(portal) {
      [known, made] = [undefined, []];
      if (shown) open(undefined);
      const player = portal.account().id;
      const packed = await choose(portal);
      const screens = packed && (await unpack(packed));
      return () => {
        if (!screens || player !== portal.account().id) return;
        const left = unanswered.waiting(player);
        // Clicks on a screen of Python's own, or a guest's for their heir, will change these screens.
        const isHeir = player && unanswered.waiting("").length;
        if (isHeir || left.some(({ act }) => !act.scene?.startsWith("ahead "))) return;
        [known, owner, made] = [screens, player, left.map(({ act }) => act)];
        unanswered.add(unanswered.inherit(player));
        visit(address.link());
      };
    },

    /** Whether a click needs no waiting for Python. @param {Act} act @param {boolean} isWon */
    take(act, isWon) {
      if (!shown || !known) return false;
      if (act.scene && act.scene !== shown.scene) return true; // as Python would refuse it
      const next = known.screens[shown.leads[act.key]];
      if (next) queueMicrotask(() => open(next));
      else if (!act.key.startsWith("cell:")) return false;
      else if (!isWon) {
        made.push(act);
        unanswered.add([{ owner, link: shown.link, act, number: 0 }]);
      }
      return true;
    },

    /**
     * Whether to ask Python for the player's screens for next time.
     * @type {(portal: Portal, language: string) => boolean}
     */
    wantsNew(portal, language) {
      const now = () => stamp(portal.account().id, language);
      const wanted = now();
      if ([asked.stamp, kept().stamp].includes(wanted) || !stored().length) return false;
      asked = { stamp: wanted, now };
      return true;
    },

    /** Python's answer to that. @param {string} packed */
    keep(packed) {
      if (asked.stamp === asked.now()) localStorage.setItem(KEPT_KEY, JSON.stringify({ stamp: asked.stamp, packed }));
    },
  };
}
