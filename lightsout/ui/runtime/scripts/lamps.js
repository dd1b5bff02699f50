// Draws lights from the outlines that Python sends (see runtime/lamps.py).

/**
 * @typedef {[outline: string, colour: string][]} Drawing
 * @typedef {object} Lamps
 * @property {number} span The side of the canvas, in square cells.
 * @property {number} states
 * @property {Drawing[][]} kinds For each kind of cell, a drawing of each state.
 * @property {[x: number, y: number, kind: number][]} cells
 */

const SIDE = 960; // as in hosts/widget.py

/**
 * @param {CanvasRenderingContext2D} pen Of a square canvas, which the board's longer side fills.
 * @param {Lamps} lamps
 * @param {number} cell
 * @param {number} value
 */
export function drawLamp(pen, lamps, cell, value) {
  const pitch = pen.canvas.width / lamps.span;
  const [x, y, kind] = lamps.cells[cell];
  pen.setTransform(pitch, 0, 0, pitch, x * pitch, y * pitch);
  for (const [outline, colour] of lamps.kinds[kind][value]) {
    pen.fillStyle = colour;
    pen.fill(new Path2D(outline));
  }
}

/** A board of the page's own, for where there is no ipycanvas. */
export function openCanvas() {
  const element = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
  const pen = /** @type {CanvasRenderingContext2D} */ (element.getContext("2d"));
  /** @type {{lights: number[] | null, lamps: Lamps | null}} The lights are the state of each cell. */
  const shown = { lights: null, lamps: null };

  /** @param {typeof shown} frame */
  function paint({ lights, lamps }) {
    shown.lamps = lamps ?? shown.lamps;
    if (!lights || !shown.lamps) return;
    if (lamps) element.width = SIDE; // which wipes it
    for (const [cell, value] of lights.entries()) {
      if (lamps || shown.lights?.[cell] !== value) drawLamp(pen, shown.lamps, cell, value);
    }
    shown.lights = lights;
  }

  return { element, paint };
}
