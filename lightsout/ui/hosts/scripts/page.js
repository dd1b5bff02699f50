// The game's own page, under either host. It runs as soon as the first screen is there, so a tap
// made before Python is ready is shown as waiting, and then counts.

import { openAddress } from "../../runtime/scripts/address.js";
import { openClient } from "../../runtime/scripts/client.js";
import { openPortal } from "../../runtime/scripts/portal.js";

/** @typedef {"download" | "wasm" | "worker" | "old" | "file" | "slow" | "fault"} Cause */

const PATIENCE_MS = 30_000;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {object} [host]
 * @param {(language: string) => Promise<void>} [host.install] Gives Python a catalogue that it lacks.
 * @param {() => Promise<string | undefined>} [host.giveUp] Stops, if it has another page that would start.
 */
export function openPage({ install = async () => {}, giveUp = async () => undefined } = {}) {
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
  const client = openClient({ saves: true, address, speak, signal });
  const view = client.addView(root, signal);
  let patience = 0;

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

  /** @type {Promise<import("../../runtime/scripts/client.js").Portal>} */
  const portal = new Promise((resolve) => {
    const script = Object.assign(document.createElement("script"), { src: config.sdk });
    script.addEventListener("error", () => fail("download"));
    script.addEventListener("load", async () => {
      const opened = await openPortal(/** @type {any} */ (window).Mesa);
      opened.report("loadingStart");
      // With its catalogue in place, Python's first screen is in the right language too.
      await install(words.follow(opened.profileLanguages())).catch(() => {});
      resolve(opened);
    });
    document.head.append(script);
  });

  trouble.querySelector("button")?.addEventListener("click", () => location.reload());
  // A link leads past the menu, so its buttons would only mislead.
  root.toggleAttribute("data-linked", Object.keys(address.link()).length > 0);
  advance();

  return {
    config,
    words,
    client,
    fail,
    advance,

    /**
     * Python is ready.
     * @param {HTMLElement} canvas
     * @param {(message: object) => void} transmit
     */
    async connect(canvas, transmit) {
      view.setCanvas(canvas);
      client.connect(await portal, transmit);
    },

    /** @param {import("../../runtime/scripts/client.js").Frame} frame */
    receive(frame) {
      client.receive(frame);
      if (!frame.html || !root.hasAttribute("data-starting")) return;
      stopWaiting();
      root.removeAttribute("data-starting");
      element("lo-start").remove();
    },
  };
}
