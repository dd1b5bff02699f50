// A dialog keeps the Tab key inside, and gives the focus back to where it was.

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export function watchDialogs(root, signal) {
  /** @type {Map<string | null, string | null>} By scene, the key of the button that last had the focus in it. */
  const clicked = new Map();
  const scene = () => root.firstElementChild?.getAttribute("data-scene") ?? null;
  const dialog = () => root.querySelector(".lo-dialog");

  /** @param {KeyboardEvent} event */
  function keepInside(event) {
    if (event.key !== "Tab") return;
    const controls = dialog()?.querySelectorAll("button, textarea, [tabindex]") ?? [];
    const stops = /** @type {HTMLElement[]} */ ([...controls]).filter((stop) => stop.tabIndex >= 0);
    if (!stops.length) return;
    event.preventDefault();
    const at = stops.findIndex((stop) => stop === document.activeElement);
    stops.at(event.shiftKey ? Math.max(at, 0) - 1 : (at + 1) % stops.length)?.focus();
  }
  root.addEventListener("keydown", keepInside, { signal });

  return {
    /**
     * Safari gives a clicked button no focus, so the click says which it was. A shortcut moves none.
     * @param {Element} button
     * @param {MouseEvent} click
     */
    clicked(button, { detail }) {
      const focused = detail ? null : root.querySelector("[data-action]:focus");
      clicked.set(scene(), (focused ?? button).getAttribute("data-action"));
    },

    /**
     * @param {() => void} patch Changes the screen.
     * @param {boolean} hasFocus
     */
    around(patch, hasFocus) {
      const [left, wasQuestion] = [scene(), dialog() && !root.querySelector("[data-ending]")];
      patch();
      if (scene() === left) return;
      const buttons = /** @type {HTMLElement[]} */ ([...root.querySelectorAll("[data-action]")]);
      const opener = buttons.find(({ dataset }) => dataset.action === clicked.get(scene()));
      if (hasFocus && wasQuestion) opener?.focus({ preventScroll: true });
    },
  };
}
