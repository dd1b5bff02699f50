// Feedback on the board that needs no round trip to Python.

const calm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** One ring serves every press. It lies outside the patched HTML, and moves without a repaint. */
export function flashPress(cell, ring) {
  if (calm()) return;
  const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = cell;
  ring.style.cssText = `left:${offsetLeft}px;top:${offsetTop}px;width:${offsetWidth}px;height:${offsetHeight}px`;
  const frames = { opacity: [1, 0], scale: [0.7, 1.15] };
  ring.animate(frames, { duration: 280, easing: "ease-out" });
}

/** Outline the lights that pressing `cell` would change. */
export function previewReach(root, cell) {
  for (const marked of root.querySelectorAll("[data-preview]")) delete marked.dataset.preview;
  if (!cell?.dataset.reach || cell.hasAttribute("aria-disabled")) return;
  for (const number of cell.dataset.reach.split(" ")) {
    cell.parentElement.children[number].dataset.preview = "";
  }
}
