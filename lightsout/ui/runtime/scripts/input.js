// One rule keeps input from straying: a press belongs to the scene that the player had seen when it
// began. Python refuses a click whose scene has gone. This side says which scene that was.
//
// Nobody reacts at once, so a new scene is not yet "seen" where the hand already was: under the
// last tap, or for the last key. A card that ends a board comes while the hand is busy all over it,
// so there the whole screen waits. Presses within one scene never wait.

const DOUBLE_TAP_MS = 650;
const ENDING_MS = 1100;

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

  /**
   * @param {EventTarget} target
   * @param {string} type
   * @param {(event: any) => void} listener
   */
  const listen = (target, type, listener) => target.addEventListener(type, listener, { signal, capture: true });

  listen(root, "pointerdown", (/** @type {PointerEvent} */ event) => {
    const [stage, box] = [root.firstElementChild, root.getBoundingClientRect()];
    // What is not yet seen lies under a shield, which is a part of the stage itself.
    press = { scene, isStray: event.target === stage };
    [isDown, lastKey] = [true, ""];
    if (root.dataset.unseen) return;
    root.style.setProperty("--hand-x", `${event.clientX - box.left}px`);
    root.style.setProperty("--hand-y", `${event.clientY - box.top}px`);
  });
  listen(root, "pointercancel", () => {
    press = null;
  });
  listen(keyboard, "keydown", (/** @type {KeyboardEvent} */ event) => {
    const { key, repeat, target } = event;
    const { unseen } = root.dataset;
    const onlyMoves = /^(Tab|Arrow|Home|End|F\d)/.test(key) || event.ctrlKey || event.metaKey || event.altKey;
    const isTyping = target instanceof Element && target.matches("input, textarea");
    const isStray = repeat || unseen === "all" || (unseen && key === lastKey);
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
      const isEnding = root.querySelector("[data-ending]");
      root.dataset.unseen = isEnding ? "all" : lastKey ? "key" : "hand";
      clearTimeout(timer);
      timer = setTimeout(() => delete root.dataset.unseen, isEnding ? ENDING_MS : DOUBLE_TAP_MS);
    },
  };
}
