// Draws a light from the outlines that Python sends (see runtime/lamps.py).

/**
 * @typedef {[outline: string, colour: string][]} Drawing
 * @typedef {object} Lamps
 * @property {number} span The side of the canvas, in square cells.
 * @property {number} states
 * @property {Drawing[][]} kinds For each kind of cell, a drawing of each state.
 * @property {[x: number, y: number, kind: number][]} cells
 */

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
