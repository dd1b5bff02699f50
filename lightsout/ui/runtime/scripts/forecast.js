// Shows a press before Python has answered, so that a slow connection does not feel slow.
// It is a clear sheet over the real canvas, wiped as the answers come: a wrong guess cannot last.

import { drawLamp } from "./lamps.js";

/** The goal is dark unless the grid names one, in which `?` is any state. */
const meetsGoal = (grid, values) =>
  values.every((value, number) => ["?", String(value)].includes(grid.dataset.goal?.[number] ?? "0"));

/** Where only a lit light can be pressed, that may have changed since Python drew the buttons. */
const canPress = (grid, cell, values) =>
  "litOnly" in grid.dataset
    ? Boolean(cell.dataset.reach && values[[...grid.children].indexOf(cell)])
    : !cell.hasAttribute("aria-disabled");

/** Each light's state after the unanswered clicks, as far as those can be foreseen. */
function foresee(grid, keys, states) {
  const values = [...grid.dataset.values].map(Number);
  const changed = new Set();
  for (const key of keys) {
    const cell = [...grid.children].find(({ dataset }) => dataset.action === key);
    if (!cell || meetsGoal(grid, values)) break;
    if (!canPress(grid, cell, values)) continue;
    for (const number of cell.dataset.reach.match(/\d+/g) ?? []) {
      values[number] = (values[number] + 1) % states;
      changed.add(Number(number));
    }
  }
  return { values, changed, isWon: meetsGoal(grid, values) };
}

export function openForecast(root, canvas, pendingKeys) {
  const sheet = Object.assign(document.createElement("canvas"), { className: "lo-forecast" });
  const pen = sheet.getContext("2d");
  let lamps = null;
  let shown = null;

  function draw(grid, number, value) {
    drawLamp(pen, lamps, number, value);
    grid.children[number].dataset.foreseen = value === lamps.states - 1 ? "glowing" : "dull";
    grid.children[number].style.setProperty("--foreseen-lamp", `var(--lamp-${value})`);
  }

  function wipe() {
    pen.resetTransform();
    pen.clearRect(0, 0, sheet.width, sheet.height);
    for (const cell of root.querySelectorAll("[data-foreseen]")) {
      delete cell.dataset.foreseen;
      cell.style.removeProperty("--foreseen-lamp");
    }
  }

  return {
    /** Python sends each state's drawing only when that changes. */
    redraw(newLamps) {
      lamps = newLamps ?? lamps;
      if (shown?.changed.size) wipe();
      const grid = canvas.closest(".lo-board")?.querySelector("[data-values]");
      shown = lamps && root.contains(grid ?? null) ? foresee(grid, pendingKeys(), lamps.states) : null;
      if (!shown) return sheet.remove();
      if (sheet.parentElement !== canvas.parentElement) canvas.after(sheet);
      if (sheet.width !== canvas.width) sheet.width = sheet.height = canvas.width;
      for (const number of shown.changed) draw(grid, number, shown.values[number]);
    },
    /** Undefined for a button of which the forecast knows nothing. */
    allows: (button) =>
      shown && button.matches("[data-values] > *") ? canPress(button.parentElement, button, shown.values) : undefined,
    isWon: () => Boolean(shown?.isWon),
  };
}
