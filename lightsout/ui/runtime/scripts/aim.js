// The ghost: it follows the mouse, the keyboard's focus, a finger, or a piece dragged from the tray.
// On a cell with `data-aims`, a first tap only aims and a second presses.
// On a grid with `data-previews`, a tap presses, and the ghost shows while the finger is down.

/** Outline the lights that pressing `cell` would change. */
function previewReach(root, cell) {
  for (const marked of root.querySelectorAll("[data-preview]")) delete marked.dataset.preview;
  if (!cell?.dataset.reach || cell.hasAttribute("aria-disabled")) return;
  for (const number of cell.dataset.reach.split(" ")) {
    cell.parentElement.children[number].dataset.preview = "";
  }
}

export function watchAim(root, listen) {
  let target = null;
  let byFinger = false;
  let gesture = null;
  const onlyAimedAt = new WeakSet();

  function redraw() {
    if (!target?.isConnected || target.closest("[inert]")) target = null;
    previewReach(root, target);
    root.querySelector("[data-aimed]")?.removeAttribute("data-aimed");
    target?.toggleAttribute("data-aimed", byFinger);
    root.toggleAttribute("data-aiming", Boolean(target?.dataset.reach) && byFinger);
  }

  function aimAt(cell, isFinger = false) {
    if (cell === target && isFinger === byFinger) return;
    [target, byFinger] = [cell, isFinger];
    redraw();
  }

  // A touch keeps reporting the element on which it began.
  function cellUnder({ clientX, clientY }) {
    const cell = document.elementFromPoint(clientX, clientY)?.closest(".lo-cell") ?? null;
    return root.contains(cell) ? cell : null;
  }

  listen(root, "pointerdown", (event) => {
    const cell = event.target.closest(".lo-cell[data-aims]");
    const isAiming = Boolean(cell?.dataset.reach) && event.pointerType !== "mouse";
    gesture = {
      piece: event.button === 0 && event.target.closest("[data-piece]"),
      isAiming,
      cell,
      isPeeking: event.pointerType !== "mouse" && Boolean(event.target.closest("[data-previews]")),
    };
    if (isAiming && cell !== target) onlyAimedAt.add(cell);
    else onlyAimedAt.delete(event.target.closest(".lo-cell"));
    if (gesture.isPeeking) aimAt(cellUnder(event));
    if (isAiming) aimAt(cell, true);
  });
  listen(root, "pointermove", (event) => {
    if (gesture?.isPeeking) return aimAt(cellUnder(event));
    const isFinger = event.pointerType !== "mouse";
    const isDragging = event.buttons && gesture?.piece;
    if (isFinger && !isDragging && !gesture?.isAiming) return;
    const cell = cellUnder(event);
    if (isDragging && cell && !gesture.isCarrying) {
      gesture.isCarrying = true;
      gesture.piece.click();
    }
    if (isFinger && cell !== target && gesture.cell) onlyAimedAt.add(gesture.cell);
    aimAt(cell, isFinger && !isDragging);
  });
  listen(root, "pointerup", (event) => {
    if (gesture) gesture.piece = null;
    if (!gesture?.isCarrying) return;
    gesture = null;
    cellUnder(event)?.click();
    if (event.pointerType !== "mouse") aimAt(null);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    listen(root, type, () => {
      if (!gesture?.isPeeking) return;
      gesture = null;
      aimAt(null);
    });
  }
  listen(root, "pointerleave", (event) => event.pointerType === "mouse" && aimAt(null));
  listen(root, "focusin", ({ target: focused }) => {
    if (focused.matches(":focus-visible")) aimAt(focused.closest(".lo-cell"));
  });

  return {
    redraw,
    /** Whether a click was only the tap that aims. */
    takesClick(event) {
      if (event.target.closest("[data-piece]")) return false;
      if (event.detail && onlyAimedAt.has(event.target.closest(".lo-cell"))) return true;
      if (byFinger) aimAt(null);
      return false;
    },
  };
}
