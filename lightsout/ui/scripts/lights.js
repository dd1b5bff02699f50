// Feedback on the board that needs no round trip to Python.

const calm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** The canvas changes at once; the old colour then fades away above it. */
export function fadeLight(cell, before) {
  if (calm()) return;
  const colour = getComputedStyle(cell).getPropertyValue(`--${before}`);
  const frames = [1, 0].map((opacity) => ({ opacity, backgroundColor: colour }));
  cell.animate(frames, { duration: 190, easing: "ease-out", pseudoElement: "::after" });
}

export function flashPress(cell) {
  if (calm()) return;
  const ring = (outlineColor, outlineOffset) => ({ outlineColor, outlineOffset });
  cell.animate([ring("#fff", "-9px"), ring("#fff0", "3px")], { duration: 320, easing: "ease-out" });
}

/** Outline the lights that pressing `cell` would change. */
export function previewReach(root, cell) {
  for (const marked of root.querySelectorAll("[data-preview]")) delete marked.dataset.preview;
  if (!cell?.dataset.reach || cell.hasAttribute("aria-disabled")) return;
  for (const number of cell.dataset.reach.split(" ")) {
    cell.parentElement.children[number].dataset.preview = "";
  }
}
