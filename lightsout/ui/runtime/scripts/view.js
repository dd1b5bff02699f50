// One on-screen copy of the widget: shows frames, and turns clicks into actions.

import { watchAim } from "./aim.js";
import { watchBackButton } from "./back.js";
import { tickClocks } from "./clock.js";
import { ownsPage } from "./connection.js";
import { openForecast } from "./forecast.js";
import { handleKey, restoreFocus, rove } from "./keyboard.js";
import { flashPress } from "./lights.js";
import { patchChildren } from "./patch.js";
import { chooseFile, copyLink } from "./services.js";
import { watchSwipes } from "./swipe.js";

export function openView(root, canvas, { channel, speaker, chosen }, signal) {
  const listen = (target, type, listener) => target.addEventListener(type, listener, { signal });
  const cellOf = (event) => event.target.closest(".lo-cell");

  // JupyterLab would otherwise take the keys and the context menu for its own commands: X would cut
  // the cell. Its shortcuts match the focused element itself, so a mark on the root is too far out.
  listen(root, "focusin", ({ target }) => (target.dataset.lmSuppressShortcuts = "true"));
  root.dataset.jpSuppressContextMenu = "true";
  canvas.removeAttribute("tabindex");
  const ring = Object.assign(document.createElement("i"), { className: "lo-ring" });

  const forecast = openForecast(root, canvas, channel);
  const trackHistory = watchBackButton(root, listen);

  const aim = watchAim(root, listen);
  watchSwipes(root, listen);

  let previous = {};
  /** A click meant for what was here before must not spend coins, or touch a race's next board. */
  function isStray(event, button) {
    const board = cellOf(event)?.closest("[data-race-board]")?.dataset.raceBoard;
    const isNewPurchase = "costs" in button.dataset && button !== previous.button;
    const isNewBoard = board && previous.board && board !== previous.board;
    if (event.detail > 1 && (isNewPurchase || isNewBoard)) return true;
    previous = { button, board };
    return Boolean(board) && forecast.isDark();
  }

  listen(root, "click", (event) => {
    const button = event.target.closest("[data-action]");
    if (!button || isStray(event, button) || aim.takesClick(event)) return;
    // Even a button that looks disabled is sent: an earlier click may be about to enable it.
    channel.send({ type: "act", key: button.dataset.action });
    if (button.hasAttribute("aria-disabled")) return;
    if ("copyLink" in button.dataset) copyLink(root);
    if ("chooseFile" in button.dataset) chosen.file = chooseFile();
    const cell = cellOf(event);
    if (cell) {
      forecast.redraw();
      flashPress(cell, ring);
    }
    // The first sound starts the audio device, which should not hold up the click.
    setTimeout(() => {
      if (cell) speaker.play("press", [...(cell.parentElement?.children ?? [])].indexOf(cell) + 11);
      else speaker.play("tap");
    });
  });
  listen(ownsPage() ? document : root, "keydown", (event) => handleKey(root, event));
  listen(root, "focusin", () => rove(root));

  const ticker = setInterval(tickClocks, 200, root);
  signal.addEventListener("abort", () => clearInterval(ticker));

  function patch(html) {
    const hadFocus = root.contains(document.activeElement) || (ownsPage() && document.hasFocus());
    const wanted = Object.assign(document.createElement("template"), { innerHTML: html }).content;
    patchChildren(root, wanted);
    const slot = [...root.querySelectorAll("[data-canvas]")].at(-1);
    if (slot && canvas.parentElement !== slot) slot.append(canvas, ring);
    aim.redraw();
    tickClocks(root);
    rove(root);
    if (hadFocus) restoreFocus(root);
  }

  return function show(frame) {
    if (frame.html) patch(frame.html);
    forecast.redraw(frame.lamps);
    trackHistory();
  };
}
