// Shows a press before Python has answered, so that a slow connection does not feel slow.
// It is a clear sheet over the real canvas, wiped as the answers come: a wrong guess cannot last.

/** The lights that the unanswered clicks change, as far as those can be foreseen. */
function foresee(grid, keys, states) {
  const values = [...grid.dataset.values].map(Number);
  const changed = new Set();
  for (const key of keys) {
    const cell = [...grid.children].find(({ dataset }) => dataset.action === key);
    if (!cell || !values.some(Boolean)) break;
    if (cell.hasAttribute("aria-disabled")) continue;
    for (const number of cell.dataset.reach.match(/\d+/g) ?? []) {
      values[number] = (values[number] + 1) % states;
      changed.add(Number(number));
    }
  }
  return [...changed].map((number) => [number, values[number]]);
}

export function openForecast(root, canvas, channel) {
  const sheet = Object.assign(document.createElement("canvas"), { className: "lo-forecast" });
  const pen = sheet.getContext("2d");
  let isBlank = true;

  return function redraw(lamps) {
    const grid = canvas.closest(".lo-board")?.querySelector("[data-values]");
    if (!grid || !lamps || !root.contains(grid)) return sheet.remove();
    if (sheet.parentElement !== canvas.parentElement) canvas.after(sheet);
    if (sheet.width !== canvas.width) sheet.width = sheet.height = canvas.width;
    pen.resetTransform();
    if (!isBlank) pen.clearRect(0, 0, sheet.width, sheet.height);
    const lights = foresee(grid, channel.pendingKeys(), lamps.length);
    isBlank = !lights.length;
    const columns = Number(grid.dataset.columns);
    const pitch = sheet.width / Math.max(columns, grid.children.length / columns);
    for (const [number, value] of lights) {
      pen.setTransform(pitch, 0, 0, pitch, (number % columns) * pitch, Math.floor(number / columns) * pitch);
      for (const [outline, colour] of lamps[value]) {
        pen.fillStyle = colour;
        pen.fill(new Path2D(outline));
      }
    }
  };
}
