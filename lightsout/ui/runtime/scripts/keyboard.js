// Playing by keyboard: shortcuts, arrow keys in grids, and where the focus goes.

const live = (elements) => [...elements].filter((element) => !element.closest("[inert]"));

let usesKeys = false;

export function handleKey(root, event) {
  usesKeys = true;
  if (event.key === "Enter" && !event.isComposing && event.target.matches("textarea[rows='1']")) {
    event.preventDefault();
    event.target.closest(".lo-dialog")?.querySelector("[data-read-field]")?.click();
  }
  if (event.key === "Escape" && event.target.matches("textarea[rows='1']")) buttonForKey(root, "escape")?.click();
  if (event.altKey || event.target.matches("input, textarea")) return;
  const neighbour = arrowTarget(event) ?? nearestLight(event);
  const target = neighbour ?? shortcutTarget(root, event);
  if (!target) return;
  event.preventDefault();
  event.stopPropagation();
  if (neighbour) target.focus();
  else if (!event.repeat || event.key.startsWith("Arrow")) target.click();
}

function arrowTarget({ key, target }) {
  const grid = target.closest("[data-columns], [role=tablist]");
  if (!grid) return undefined;
  const items = [...grid.children];
  const columns = Number(grid.dataset.columns ?? items.length);
  const index = items.indexOf(target);
  const column = index % columns;
  const isTurned = getComputedStyle(grid).direction === "rtl";
  const step = {
    [isTurned ? "ArrowRight" : "ArrowLeft"]: column > 0 ? -1 : 0,
    [isTurned ? "ArrowLeft" : "ArrowRight"]: column < columns - 1 ? 1 : 0,
    ArrowUp: -columns,
    ArrowDown: columns,
    Home: -column,
    End: columns - 1 - column,
  }[key];
  return step === undefined ? undefined : (items[index + step] ?? target);
}

/**
 * Off the square grid, an arrow goes to the nearest light in its quarter of the picture. Measured
 * along the axes, each such step comes nearer to any light in that quarter, so all can be reached.
 */
function nearestLight({ key, target }) {
  const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[key];
  if (!way || !target.matches(".lo-cell")) return undefined;
  const placeOf = ({ style }) => ["--x", "--y"].map((name) => Number(style.getPropertyValue(name)));
  const [x, y] = placeOf(target);
  let [nearest, least] = [target, Infinity];
  for (const cell of target.parentElement.children) {
    const [across, down] = placeOf(cell).map((value, axis) => value - [x, y][axis]);
    const [along, aside] = [across * way[0] + down * way[1], Math.abs(across * way[1] + down * way[0])];
    // Between two hexagons the rows lean left and right in turn, so that Down goes straight down.
    const lean = way[1] && across * (Math.round(y / along) % 2 ? 0.01 : -0.01);
    if (along > 0 && along >= aside && along + aside + lean < least) [nearest, least] = [cell, along + aside + lean];
  }
  return nearest;
}

function shortcutTarget(root, { key, code, ctrlKey, metaKey, shiftKey }) {
  // On a layout with no Latin letters, or a row of digits that needs Shift, the key's place counts.
  const place = /^(?:Key|Digit)(.)$/.exec(code)?.[1];
  let name = (/^[a-z0-9]$/i.test(key) ? key : (place ?? key)).toLowerCase();
  if (ctrlKey || metaKey) {
    if (name !== "z" && name !== "y") return undefined;
    if (shiftKey) name = "y";
  }
  return buttonForKey(root, name);
}

export function buttonForKey(root, name) {
  const buttons = live(root.querySelectorAll("[aria-keyshortcuts]"));
  return buttons.find((button) => button.getAttribute("aria-keyshortcuts").toLowerCase() === name);
}

/** A board is one stop for the Tab key: the cell that last had the focus. */
export function rove(root) {
  for (const grid of root.querySelectorAll(".lo-cells")) {
    const cells = [...grid.children];
    const stop =
      cells.find((cell) => cell === document.activeElement) ??
      cells.find((cell) => cell.dataset.roving === "stop") ??
      cells[0];
    for (const cell of cells) {
      const role = cell === stop ? "stop" : "skip";
      if (cell.dataset.roving === role) continue;
      cell.dataset.roving = role;
      cell.tabIndex = cell === stop ? 0 : -1;
    }
  }
}

/** When the focused element has gone, or a dialog has covered it, pick the natural next one. */
export function restoreFocus(root) {
  const focused = document.activeElement;
  if (root.contains(focused) && !focused.closest("[inert]")) return;
  for (const selector of ["[data-focus]", "[data-roving=stop]", "h2, h1", "button"]) {
    const [element] = live(root.querySelectorAll(selector));
    if (element) return element.focus({ preventScroll: true, focusVisible: usesKeys });
  }
}
