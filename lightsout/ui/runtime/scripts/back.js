// The browser's Back button goes up a screen, as Escape does, and leaves the game only from the menu.
// One extra history entry stands for every screen below the menu.

import { ownsPage } from "./connection.js";
import { buttonForKey } from "./keyboard.js";

/** Returns what to call after each frame. A portal's history is its own, so frames are left alone. */
export function watchBackButton(root, listen) {
  if (!ownsPage() || window !== window.top) return () => {};
  let latest = null;

  listen(window, "popstate", ({ state }) => {
    if (!latest) return;
    const isInner = Boolean(state?.isInner);
    // The other entry has an old address, and old copies of what the page keeps in its state.
    history.replaceState({ ...latest.state, isInner }, "", latest.address);
    if (isInner) return;
    const wayUp = buttonForKey(root, "escape");
    if (wayUp) wayUp.click();
    else history.back();
  });

  return () => {
    if (!history.state?.isInner && buttonForKey(root, "escape")) {
      history.pushState({ ...history.state, isInner: true }, "");
    }
    latest = { state: history.state, address: location.href };
  };
}
