// One rule keeps input from straying: a press belongs to the scene that the player had seen when it
// began. Python refuses a click whose scene has gone. This side says which scene that was.
//
// Nobody reacts at once, so a new scene is not yet "seen" where the hand already was: under the
// last tap, or for the last key. A card that ends a board comes while the hand is busy all over it,
// so there the whole screen waits. Presses within one scene never wait.

const DOUBLE_TAP_MS = 700;
const ENDING_MS = 1100;
const FINGER_PX = 44;

/**
 * @param {HTMLElement} root
 * @param {EventTarget} keyboard Where this view's keys arrive.
 * @param {AbortSignal} signal
 */
export function watchInput(root, keyboard, signal) {
  /** @type {string | undefined} The first screen has none. */
  let scene;
  /** @type {{scene?: string, isStray: boolean} | null} */
  let press = null;
  let lastKey = "";
  let isDown = false;
  let timer = 0;
  let hand = { x: -FINGER_PX, y: -FINGER_PX };
  let unseen = { from: 0, until: 0, isEverywhere: false };

  /**
   * Judged by when it happened, since a busy phone may hand us an event much later.
   * @param {Event} event
   * @param {boolean} isInSamePlace
   */
  const isTooSoon = ({ timeStamp }, isInSamePlace) =>
    timeStamp < unseen.from || (timeStamp < unseen.until && (unseen.isEverywhere || isInSamePlace));

  /**
   * @param {EventTarget} target
   * @param {string} type
   * @param {(event: any) => void} listener
   */
  const listen = (target, type, listener) => target.addEventListener(type, listener, { signal, capture: true });

  listen(root, "pointerdown", (/** @type {PointerEvent} */ event) => {
    const { left, top } = root.getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top];
    const isStray = isTooSoon(event, !lastKey && Math.hypot(x - hand.x, y - hand.y) < FINGER_PX);
    [press, isDown] = [{ scene, isStray }, true];
    if (!isStray) [hand, lastKey] = [{ x, y }, ""];
  });
  listen(root, "pointercancel", () => {
    press = null;
  });
  listen(keyboard, "keydown", (/** @type {KeyboardEvent} */ event) => {
    const { key, repeat, target } = event;
    const onlyMoves = /^(Tab|Arrow|Home|End|F\d)/.test(key) || event.ctrlKey || event.metaKey || event.altKey;
    const isTyping = target instanceof Element && target.matches("input, textarea");
    const isStray = repeat || isTooSoon(event, key === lastKey);
    if (isStray && !onlyMoves && !isTyping) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
    [isDown, lastKey] = [true, key];
  });
  for (const type of ["pointerup", "pointercancel", "keyup", "blur"]) {
    listen(window, type, (/** @type {Event} */ { target }) => {
      if (type !== "blur" || target === window) isDown = false;
    });
  }

  return {
    isDown: () => isDown,
    scene: () => scene,

    /**
     * The press that a click ends. One by key or by a screen reader has only just begun.
     * @param {MouseEvent} click
     */
    pressOf(click) {
      if (!click.detail) return { scene, isStray: false };
      const ended = press ?? { scene, isStray: false };
      press = null;
      return ended;
    },

    /** Call after each new screen. */
    notice() {
      const before = scene;
      scene = root.firstElementChild?.getAttribute("data-scene") ?? undefined;
      if (before === undefined || before === scene) return;
      const isEverywhere = Boolean(root.querySelector("[data-ending]"));
      const [from, wait] = [performance.now(), isEverywhere ? ENDING_MS : DOUBLE_TAP_MS];
      unseen = { from, until: from + wait, isEverywhere };
      // A clear shield over that area keeps its buttons from looking pressed, or taking the focus.
      root.dataset.unseen = isEverywhere ? "all" : lastKey ? "key" : "hand";
      root.style.setProperty("--hand", `circle(${FINGER_PX}px at ${hand.x}px ${hand.y}px)`);
      clearTimeout(timer);
      timer = setTimeout(() => delete root.dataset.unseen, wait);
    },
  };
}
