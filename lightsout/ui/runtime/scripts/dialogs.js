// A dialog keeps the Tab key inside, and gives the focus back to the button that opened it.

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export function watchDialogs(root, signal) {
  /** @type {Element | null} */
  let opener = null;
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
    /** Safari gives a clicked button no focus, so the click says which it was. @param {Element} button */
    clicked(button) {
      if (!dialog()) opener = button;
    },

    /**
     * @param {() => void} patch Changes the screen.
     * @param {boolean} hasFocus
     */
    around(patch, hasFocus) {
      const wasOpen = dialog();
      patch();
      if (hasFocus && wasOpen && !dialog() && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    },
  };
}
