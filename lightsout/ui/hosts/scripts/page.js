// The game's own page, under either host. It runs as soon as the first screen is there. Until Python
// is ready, a tap opens a screen that was rendered ahead, or else is shown as waiting and then counts.

import { openAddress } from "../../runtime/scripts/address.js";
import { openClient } from "../../runtime/scripts/client.js";
import { openPortal } from "../../runtime/scripts/portal.js";
import { openAhead } from "./ahead.js";

/** @typedef {import("../../runtime/scripts/client.js").Portal} Portal */
/** @typedef {"download" | "wasm" | "worker" | "old" | "file" | "slow" | "fault"} Cause */

const PATIENCE_MS = 30_000;
const PAUSE_MS = 400; // after which Python renders the screens for the player's next visit

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {object} host
 * @param {number} host.pauseInPlay Takes the place of PAUSE_MS while a board is being played.
 * @param {(language: string) => Promise<void>} [host.install] Gives Python a catalogue that it lacks.
 * @param {() => Promise<string | undefined>} [host.giveUp] Stops, if it has another page that would start.
 */
export function openPage({ pauseInPlay, install = async () => {}, giveUp = async () => undefined }) {
  /** @type {import("./words.js").PageWords} */
  const words = /** @type {any} */ (window).lightsOutWords;
  const [root, trouble] = [element("lo-root"), element("lo-trouble")];
  /** See hosts/first_screen.py. */
  const config = JSON.parse(element("lo-config").textContent ?? "");
  const address = openAddress(config.linkNames);
  const life = new AbortController();
  const { signal } = life;
  /** @param {string} language */
  async function speak(language) {
    await install(language);
    words.follow((await portal).profileLanguages(), language);
  }
  const firstScreen = root.innerHTML;
  const ahead = openAhead({ config, words, address, show: showAhead });
  const client = openClient({
    saves: true,
    address,
    ownServices: { speak, keepAhead: ahead.keep },
    standIn: { ...ahead, end: begin },
    signal,
  });
  const view = client.addView(root, signal);
  /** @type {HTMLElement | undefined} The host's, once Python is ready. */
  let canvas;
  let [patience, pause] = [0, 0];

  /** @type {Parameters<typeof openAhead>[0]["show"]} */
  function showAhead(picture, ownCanvas) {
    // A link leads past the menu, so its buttons would only mislead.
    root.toggleAttribute("data-linked", !picture && Object.keys(address.link()).length > 0);
    if (ownCanvas) view.setCanvas(ownCanvas);
    view.show(picture ?? { html: firstScreen, lamps: null });
  }

  /** Show each player who comes before Python their own screens. @param {Portal} opened */
  function lookAhead(opened) {
    /** @type {string | undefined} */
    let owner;
    async function follow() {
      const [before, { id }] = [owner, opened.account()];
      if (canvas || id === before) return;
      owner = id;
      address.claim(id, Boolean(before));
      const use = await ahead.prepare(opened).catch(() => {});
      if (canvas || !use) return;
      const waiting = root.querySelector("[aria-busy]")?.getAttribute("data-action");
      use();
      const buttons = /** @type {HTMLElement[]} */ ([...root.querySelectorAll("[data-action]")]);
      buttons.find(({ dataset }) => dataset.action === waiting)?.click();
    }
    addEventListener("message", follow, { signal });
    follow();
  }

  /** Python has caught up with the player. */
  function begin() {
    stopWaiting();
    view.setCanvas(canvas);
    root.removeAttribute("data-starting");
    element("lo-start").remove();
  }

  async function renewAhead() {
    if (root.hasAttribute("data-starting")) return;
    const language = root.firstElementChild?.getAttribute("lang") ?? "";
    if (ahead.wantsNew(await portal, language)) client.channel.send({ type: "idle" });
  }

  /** The first real cause is the one that stays. @param {Cause} cause */
  async function fail(cause) {
    clearTimeout(patience);
    const other = root.hasAttribute("data-starting") && (await giveUp());
    if (signal.aborted) return;
    if (other) return replaceWith(other);
    if (!trouble.hidden && trouble.dataset.cause !== "slow") return;
    trouble.dataset.cause = cause;
    for (const text of trouble.querySelectorAll("p")) text.hidden = text.dataset.cause !== cause;
    [trouble.hidden, root.inert] = [false, true];
    trouble.querySelector("button")?.focus();
  }

  /** A reload would only bring this page again. @param {string} html */
  function replaceWith(html) {
    life.abort();
    document.open();
    document.write(html);
    document.close();
  }

  function stopWaiting() {
    clearTimeout(patience);
    if (trouble.dataset.cause === "slow") [trouble.hidden, root.inert] = [true, false];
  }

  /** Things are moving. @param {number} [share] Of the wait that is over, if the host knows. */
  function advance(share) {
    stopWaiting();
    patience = setTimeout(fail, PATIENCE_MS, "slow");
    if (share) /** @type {HTMLProgressElement} */ (element("lo-progress")).value = share;
  }

  /** @type {Promise<Portal>} */
  const portal = new Promise((resolve) => {
    const script = Object.assign(document.createElement("script"), { src: config.sdk });
    script.addEventListener("error", () => fail("download"));
    script.addEventListener("load", async () => {
      const opened = await openPortal(/** @type {any} */ (window).Mesa);
      opened.report("loadingStart");
      client.hear(opened);
      const language = words.follow(opened.profileLanguages());
      lookAhead(opened);
      // With its catalogue in place, Python's first screen is in the right language too.
      await install(language).catch(() => {});
      resolve(opened);
    });
    document.head.append(script);
  });

  trouble.querySelector("button")?.addEventListener("click", () => location.reload());
  document.addEventListener("visibilitychange", () => document.hidden && renewAhead());
  showAhead();
  root.hidden = false;
  advance();

  return {
    config,
    words,
    client,
    fail,
    advance,

    /**
     * Python is ready.
     * @param {HTMLElement} hostsCanvas
     * @param {(message: object) => void} transmit
     */
    async connect(hostsCanvas, transmit) {
      await portal;
      canvas = hostsCanvas;
      client.connect(transmit);
    },

    /** @param {import("../../runtime/scripts/client.js").Frame} frame */
    receive(frame) {
      client.receive(frame);
      if (root.hasAttribute("data-starting")) return;
      clearTimeout(pause);
      const isInPlay = root.querySelector(".lo-screen:not([inert]) .lo-cell");
      pause = setTimeout(renewAhead, isInPlay ? pauseInPlay : PAUSE_MS);
    },
  };
}
