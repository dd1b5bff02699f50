// One on-screen copy of the widget: shows frames, and turns clicks into actions.

import { watchAim } from "./aim.js";
import { watchCube } from "./cube.js";
import { ownsPage } from "./address.js";
import { watchDialogs } from "./dialogs.js";
import { runErrand } from "./errands.js";
import { fitLabels } from "./fit.js";
import { openForecast } from "./forecast.js";
import { watchInput } from "./input.js";
import { handleKey, restoreFocus, rove } from "./keyboard.js";
import { patchChildren } from "./patch.js";
import { watchSwipes } from "./swipe.js";

const SLOW_ANSWER_MS = 400;

const readings = new WeakMap();
const calm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** One ring serves every press. It lies outside the patched HTML, and moves without a repaint. */
function flashPress(cell, ring) {
  if (calm()) return;
  const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = cell;
  ring.style.cssText = `left:${offsetLeft}px;top:${offsetTop}px;width:${offsetWidth}px;height:${offsetHeight}px`;
  const frames = { opacity: [1, 0], scale: [0.7, 1.15] };
  ring.animate(frames, { duration: 280, easing: "ease-out" });
}

// Keeps clocks running between frames. `data-clock` is the time that Python last gave, in ms.
function tickClocks(root) {
  for (const clock of root.querySelectorAll("[data-clock]")) {
    if (readings.get(clock)?.given !== clock.dataset.clock) {
      readings.set(clock, { given: clock.dataset.clock, at: Date.now() });
    }
    const { given, at } = readings.get(clock);
    const seconds = Math.floor((Number(given) + Date.now() - at) / 1000);
    const text = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    if (clock.textContent !== text) clock.textContent = text;
  }
}

export function openView(root, { channel, pendingActs, send, speaker }, signal) {
  const listen = (target, type, listener) => target.addEventListener(type, listener, { signal });
  const cellOf = (event) => event.target.closest(".lo-cell");

  // JupyterLab would otherwise take the keys and the context menu for its own commands: X would cut
  // the cell. Its shortcuts match the focused element itself, so a mark on the root is too far out.
  listen(root, "focusin", ({ target }) => (target.dataset.lmSuppressShortcuts = "true"));
  root.dataset.jpSuppressContextMenu = "true";
  const ring = Object.assign(document.createElement("i"), { className: "lo-ring" });

  let canvas, forecast, lamps;
  let errands = 0;
  let ownRow;

  const keyboard = ownsPage() ? document : root;
  const input = watchInput(root, keyboard, signal);
  const dialogs = watchDialogs(root, signal);
  const aim = watchAim(root, listen);
  const cube = watchCube(root, signal);
  watchSwipes(root, listen);

  const pendingKeys = () => pendingActs().filter(({ scene }) => scene === input.scene()).map(({ key }) => key);

  /** "Saved" must not show while a click may have won the board without Python knowing. */
  function showUnanswered() {
    const isDoubtful = channel.silence() > SLOW_ANSWER_MS || Boolean(forecast?.isWon());
    const isAwaited = channel.pendingActs().length > 0;
    root.toggleAttribute("data-foreseen-win", Boolean(forecast?.isWon()));
    root.toggleAttribute("data-behind", pendingKeys().length > 0);
    // Tests wait on this one, as a person waits for the screen to answer.
    root.toggleAttribute("data-awaiting", isAwaited);
    root.toggleAttribute("data-unanswered", isAwaited && isDoubtful);
  }

  async function sendAfter(errand, act) {
    errands++;
    const text = await errand;
    errands--;
    if (text !== null) send({ ...act, text });
  }

  listen(root, "click", (event) => {
    const button = event.target.closest("[data-action]");
    const { scene, isStray } = input.pressOf(event, button);
    if (!button || isStray || aim.takesClick(event)) return;
    const act = { key: button.dataset.action, scene };
    const isEnabled = forecast?.allows(button) ?? !button.hasAttribute("aria-disabled");
    const isLive = isEnabled && [undefined, input.scene()].includes(scene);
    const errand = isLive && runErrand(button);
    // Even a button that looks disabled is sent: an earlier click may be about to enable it.
    if (errand) sendAfter(errand, act);
    else send(act, forecast?.isWon());
    showUnanswered();
    if (root.hasAttribute("data-starting")) {
      root.querySelector("[aria-busy]")?.removeAttribute("aria-busy");
      if (!cellOf(event)) button.setAttribute("aria-busy", "true");
    }
    if (!isLive) return;
    dialogs.clicked(button, event);
    const cell = cellOf(event);
    if (cell) {
      forecast?.redraw();
      showUnanswered();
      flashPress(cell, ring);
    }
    speaker.wake();
    setTimeout(() => {
      if (cell) speaker.play("press", [...(cell.parentElement?.children ?? [])].indexOf(cell) + 11);
      else speaker.play("tap");
    });
  });
  listen(keyboard, "keydown", (event) => handleKey(root, event));
  listen(root, "focusin", () => rove(root));

  listen(window, "resize", () => fitLabels(root));

  const ticker = setInterval(() => {
    tickClocks(root);
    showUnanswered();
  }, 200);
  signal.addEventListener("abort", () => clearInterval(ticker));

  function placeCanvas() {
    const slot = [...root.querySelectorAll("[data-canvas]")].at(-1);
    if (slot && canvas && canvas.parentElement !== slot) slot.append(canvas, ring);
  }

  /** A leaderboard scrolls to the player's row when that appears or moves, and then leaves them be. */
  function showOwnRow() {
    const row = root.querySelector(".lo-scroll tr[aria-current]");
    if (row && row !== ownRow) {
      const list = row.closest(".lo-scroll");
      const below = row.getBoundingClientRect().top - list.getBoundingClientRect().top;
      list.scrollTop += below - (list.clientHeight - row.clientHeight) / 2;
    }
    ownRow = row;
  }

  function patch(html) {
    const hadFocus = root.contains(document.activeElement) || (ownsPage() && document.hasFocus());
    const wanted = Object.assign(document.createElement("template"), { innerHTML: html }).content;
    dialogs.around(() => patchChildren(root, wanted), hadFocus);
    input.notice();
    fitLabels(root);
    placeCanvas();
    aim.redraw();
    tickClocks(root);
    rove(root);
    showOwnRow();
    if (hadFocus) restoreFocus(root);
  }

  return {
    isBusy: () => input.isDown() || errands > 0,
    setCanvas(element) {
      if (canvas === element) return;
      canvas?.parentElement?.replaceChildren();
      canvas = element;
      for (const cell of root.querySelectorAll("[data-foreseen]")) delete cell.dataset.foreseen;
      canvas.removeAttribute("tabindex");
      forecast = openForecast(root, canvas, pendingKeys);
      placeCanvas();
      forecast.redraw(lamps);
    },
    show(frame) {
      lamps = frame.lamps ?? lamps;
      if (frame.html) patch(frame.html);
      cube.redraw(lamps);
      forecast?.redraw(lamps);
      showUnanswered();
    },
  };
}
