// One rule keeps input from straying: a press belongs to the scene that the player had seen when it
// began. Python refuses a click whose scene has gone. This side says which scene that was.
//
// Nobody reacts at once, so a new scene is not yet "seen" where the hand already was: under the
// last tap, or for the last key. A card that cuts a board short comes while the hand is busy all
// over it, so it is seen nowhere until it has faded in and the hand has paused. Presses within one
// scene never wait, but of a run of quick taps only the first can press a `data-spends` button.

/**
 * @typedef {{x: number, y: number}} Spot
 * @typedef {{spot?: Spot, key?: string}} Hand Where it last tapped, or else what it last typed.
 * @typedef {{scene?: string, began: number, isStray: boolean, isRepeat: boolean}} Press
 * @typedef {object} Finger
 * @property {Element} button
 * @property {DOMRect} box Where the button was when the finger came down.
 * @property {{clientX: number, clientY: number, screenX: number, screenY: number}} start
 * @property {boolean} needsClick Whether the browser may make none.
 * @property {Press | null} press
 */

const DOUBLE_TAP_MS = 700;
const FADE_IN_MS = 450;
const PAUSE_MS = 300;
const LONGEST_FLURRY_MS = 1100;
const FINGER_PX = 44;
const STEADY_PX = 5;

/**
 * A span on the guards' clock, which a test may speed up by setting `window.lightsOutGuardSpeed`.
 * @param {number} milliseconds
 */
const span = (milliseconds) => milliseconds / (Reflect.get(window, "lightsOutGuardSpeed") ?? 1);

/** @type {(one: Hand, other: Hand) => boolean} */
const isSamePlace = ({ spot, key }, other) =>
  spot && other.spot ? Math.hypot(spot.x - other.spot.x, spot.y - other.spot.y) < FINGER_PX : key === other.key;

/**
 * @param {HTMLElement} root
 * @param {EventTarget} keyboard Where this view's keys arrive.
 * @param {AbortSignal} signal
 */
export function watchInput(root, keyboard, signal) {
  /** @type {string | undefined} The first screen has none. */
  let scene;
  let hasLiveBoard = false;
  /** @type {Press | null} */
  let press = null;
  /** @type {Hand | null} */
  let hand = null;
  let isDown = false;
  let liftedAt = -Infinity;
  /** @type {{button?: Element, at: number}} */
  let lastClick = { at: -Infinity };
  /** @type {{from: number, hand: Hand | null, everywhereUntil: number}} */
  let unseen = { from: 0, hand: null, everywhereUntil: 0 };
  let timer = 0;
  /** @type {Map<number, Finger>} Those that have not left their button. */
  const fingers = new Map();

  /** @type {(target: EventTarget, type: string, listener: (event: any) => void) => void} */
  const listen = (target, type, listener) => target.addEventListener(type, listener, { signal, capture: true });

  /**
   * Judged by when it happened, since a busy phone may hand us an event much later.
   * @param {Hand} now
   * @param {number} began
   */
  function isTooSoon(now, began) {
    const isUnderHand = Boolean(unseen.hand && isSamePlace(now, unseen.hand));
    return began < Math.max(unseen.from + (isUnderHand ? span(DOUBLE_TAP_MS) : 0), unseen.everywhereUntil);
  }

  /** A clear shield over what is unseen keeps its buttons from looking pressed, or taking the focus. */
  function shield() {
    const now = performance.now();
    const isEverywhere = now < unseen.everywhereUntil;
    const until = isEverywhere ? unseen.everywhereUntil : unseen.hand ? unseen.from + span(DOUBLE_TAP_MS) : 0;
    clearTimeout(timer);
    if (until <= now) return root.removeAttribute("data-unseen");
    const spot = unseen.hand?.spot;
    root.dataset.unseen = isEverywhere ? "all" : spot ? "hand" : "key";
    if (spot) root.style.setProperty("--hand", `circle(${FINGER_PX}px at ${spot.x}px ${spot.y}px)`);
    timer = setTimeout(shield, until - now);
  }

  listen(root, "pointerdown", (/** @type {PointerEvent} */ { clientX, clientY, timeStamp: began }) => {
    const { left, top } = root.getBoundingClientRect();
    const now = { spot: { x: clientX - left, y: clientY - top } };
    const isRepeat = Boolean(hand && isSamePlace(now, hand)) && began < liftedAt + span(DOUBLE_TAP_MS);
    press = { scene, began, isStray: isTooSoon(now, began), isRepeat };
    [hand, isDown] = [now, true];
  });
  listen(root, "pointerup", (/** @type {PointerEvent} */ { timeStamp }) => {
    liftedAt = timeStamp;
    if (!press || press.began < unseen.from || press.began >= unseen.everywhereUntil) return;
    const untilPause = Math.min(timeStamp + span(PAUSE_MS), unseen.from + span(LONGEST_FLURRY_MS));
    unseen.everywhereUntil = Math.max(unseen.everywhereUntil, untilPause);
    shield();
  });
  listen(keyboard, "keydown", (/** @type {KeyboardEvent} */ event) => {
    const { key, repeat, target, timeStamp } = event;
    const onlyMoves = /^(Tab|Arrow|Home|End|F\d)/.test(key) || event.ctrlKey || event.metaKey || event.altKey;
    const isTyping = target instanceof Element && target.matches("input, textarea");
    if ((repeat || isTooSoon({ key }, timeStamp)) && !onlyMoves && !isTyping) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
    [hand, isDown] = [{ key }, true];
  });
  for (const type of ["pointerup", "pointercancel", "keyup", "blur"]) {
    listen(window, type, (/** @type {Event} */ { target }) => {
      if (type !== "blur" || target === window) isDown = false;
    });
  }
  // Back and Forward bring a scene that no tap or key of ours has asked for.
  listen(window, "popstate", () => {
    hand = null;
  });

  /**
   * A browser makes no click of a tap that overlaps another finger's, or that slides a little. In
   * quick play both are meant, so those clicks are made here. Touch events go on while the browser
   * pans or zooms, where pointer events stop, so the board need not forbid either.
   * @param {"touchstart" | "touchmove" | "touchend" | "touchcancel"} type
   * @param {(touch: Touch, event: TouchEvent) => void} listener
   */
  function listenToFingers(type, listener) {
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

  listenToFingers("touchstart", ({ identifier, target, clientX, clientY, screenX, screenY }, { touches }) => {
    const button = target instanceof Element && target.closest("[data-action]");
    const start = { clientX, clientY, screenX, screenY };
    fingers.delete(identifier);
    if (button)
      fingers.set(identifier, { button, box: button.getBoundingClientRect(), start, needsClick: false, press });
    if (touches.length > 1) for (const finger of fingers.values()) finger.needsClick = true;
  });
  listenToFingers("touchmove", follow);
  listenToFingers("touchend", (touch, event) => {
    follow(touch);
    const finger = fingers.get(touch.identifier);
    fingers.delete(touch.identifier);
    if (!finger?.needsClick) return;
    if (event.cancelable) event.preventDefault();
    press = finger.press;
    finger.button.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 1 }));
  });
  listenToFingers("touchcancel", ({ identifier }) => fingers.delete(identifier));

  return {
    isDown: () => isDown,
    scene: () => scene,

    /**
     * The press that a click ends. One by key or by a screen reader has only just begun.
     * @param {MouseEvent} click
     * @param {Element | null} button
     */
    pressOf({ detail, timeStamp }, button) {
      const ended = (detail && press) || { scene, began: timeStamp, isStray: false, isRepeat: false };
      const isAgain =
        ended.isRepeat || (button === lastClick.button && ended.began < lastClick.at + span(DOUBLE_TAP_MS));
      lastClick = { button: button ?? undefined, at: timeStamp };
      if (detail) press = null;
      return {
        scene: ended.scene,
        isStray: ended.isStray || (isAgain && Boolean(button?.hasAttribute("data-spends"))),
      };
    },

    /** Call after each new screen. */
    notice() {
      const [before, hadLiveBoard] = [scene, hasLiveBoard];
      scene = root.firstElementChild?.getAttribute("data-scene") ?? undefined;
      if (before === scene) return;
      hasLiveBoard = Boolean(root.querySelector(".lo-screen:not([inert]) .lo-cell:not([aria-disabled])"));
      const from = performance.now();
      const cutsBoardShort = hadLiveBoard && root.querySelector("[data-ending]");
      // Python's first screen takes the place of its likeness, so the player has seen it.
      const isLikeness = before?.startsWith("ahead ") && !scene?.startsWith("ahead ") && !cutsBoardShort;
      if (before === undefined || isLikeness) return;
      unseen = { from, hand, everywhereUntil: cutsBoardShort ? from + span(FADE_IN_MS) : 0 };
      shield();
    },
  };
}
