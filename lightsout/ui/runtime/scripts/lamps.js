// Draws a light from the outlines that Python sends (see runtime/lamps.py).

/** @typedef {[outline: string, colour: string][]} Drawing */

/**
 * @param {CanvasRenderingContext2D} pen Of a square canvas, which the board's longer side fills.
 * @param {Drawing} drawing
 * @param {number} number The cell's, row by row from 0.
 * @param {number} columns
 * @param {number} cellCount
 */
export function drawLamp(pen, drawing, number, columns, cellCount) {
  const pitch = pen.canvas.width / Math.max(columns, cellCount / columns);
  pen.setTransform(pitch, 0, 0, pitch, (number % columns) * pitch, Math.floor(number / columns) * pitch);
  for (const [outline, colour] of drawing) {
    pen.fillStyle = colour;
    pen.fill(new Path2D(outline));
  }
}
