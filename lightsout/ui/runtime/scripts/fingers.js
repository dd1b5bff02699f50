// A browser makes no click of a tap that overlaps another finger's, or that slides a little. In
// quick play both are meant, so those clicks are made here. Touch events go on while the browser
// pans or zooms, where pointer events stop, so the board need not forbid either.

/**
 * @typedef {import("./input.js").Press | null} Press
 * @typedef {object} Finger
 * @property {Element} button
 * @property {DOMRect} box Where the button was when the finger came down.
 * @property {{clientX: number, clientY: number, screenX: number, screenY: number}} start
 * @property {boolean} needsClick Whether the browser may make none.
 * @property {Press} press
 */

const STEADY_PX = 5;

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @param {{begin: () => Press, end: (button: Element, press: Press) => void}} presses
 */
export function watchFingers(root, signal, presses) {
  /** @type {Map<number, Finger>} Those that have not left their button. */
  const fingers = new Map();

  /**
   * @param {"touchstart" | "touchmove" | "touchend" | "touchcancel"} type
   * @param {(touch: Touch, event: TouchEvent) => void} listener
   */
  function listen(type, listener) {
    const each = (/** @type {TouchEvent} */ event) => {
      for (const touch of event.changedTouches) listener(touch, event);
    };
    root.addEventListener(type, each, { signal, passive: type !== "touchend" });
  }

  /** Measured on the glass, since a page that scrolls keeps the button under the finger. @param {Touch} touch */
  function follow({ identifier, screenX, screenY }) {
    const finger = fingers.get(identifier);
    if (!finger) return;
    const { start, box, button } = finger;
    const [across, down] = [screenX - start.screenX, screenY - start.screenY];
    if (Math.hypot(across, down) < STEADY_PX) return;
    const [x, y] = [start.clientX + across, start.clientY + down];
    if (x < box.left || x > box.right || y < box.top || y > box.bottom) fingers.delete(identifier);
    // On any other button a slide may be a swipe, or an attempt to scroll.
    else if (button.matches(".lo-cell")) finger.needsClick = true;
  }

  listen("touchstart", ({ identifier, target, clientX, clientY, screenX, screenY }, { touches }) => {
    const button = target instanceof Element && target.closest("[data-action]");
    const start = { clientX, clientY, screenX, screenY };
    fingers.delete(identifier);
    if (button) {
      fingers.set(identifier, {
        button,
        box: button.getBoundingClientRect(),
        start,
        needsClick: false,
        press: presses.begin(),
      });
    }
    if (touches.length > 1) for (const finger of fingers.values()) finger.needsClick = true;
  });
  listen("touchmove", follow);
  listen("touchend", (touch, event) => {
    follow(touch);
    const finger = fingers.get(touch.identifier);
    fingers.delete(touch.identifier);
    if (!finger?.needsClick) return;
    if (event.cancelable) event.preventDefault();
    presses.end(finger.button, finger.press);
  });
  listen("touchcancel", ({ identifier }) => fingers.delete(identifier));
}
