// A swipe or the wheel over `data-swipe` presses its `data-turn` button, "back" or "next".

import { ownsPage } from "./address.js";

const SWIPE_PX = 48;
const WHEEL_PAUSE_MS = 200;

export function watchSwipes(root, listen) {
  let start = null;
  let lastWheel = -Infinity;

  function turn(across, down) {
    const onward = root.querySelector(".lo-stage").dir === "rtl" ? -across : across;
    const way = (Math.abs(across) > Math.abs(down) ? onward : down) > 0 ? "next" : "back";
    root.querySelector(`[data-swipe] [data-turn="${way}"]:not([aria-disabled])`)?.click();
  }

  listen(root, "pointerdown", (event) => {
    start = event.target.closest("[data-swipe]") && event;
  });
  listen(root, "pointerup", (event) => {
    if (!start) return;
    const [across, down] = [start.clientX - event.clientX, start.clientY - event.clientY];
    start = null;
    if (Math.hypot(across, down) < SWIPE_PX) return;
    turn(across, down);
    // A mouse that swipes within one button would press it too.
    const swallow = (click) => click.stopPropagation();
    root.addEventListener("click", swallow, true);
    setTimeout(() => root.removeEventListener("click", swallow, true));
  });
  listen(root, "wheel", (event) => {
    const screen = event.target.closest("[data-swipe]")?.closest(".lo-screen");
    // The wheel keeps its usual job wherever there is something to scroll or zoom.
    if (!screen || !ownsPage() || event.ctrlKey || screen.scrollHeight > screen.clientHeight) return;
    // One flick sends a stream of events, and turns one page.
    if (event.timeStamp - lastWheel > WHEEL_PAUSE_MS) turn(event.deltaX, event.deltaY);
    lastWheel = event.timeStamp;
  });
}
