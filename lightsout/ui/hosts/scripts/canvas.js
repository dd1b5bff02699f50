// The exported game's board. There is no ipycanvas, so the page draws the outlines itself.

import { drawLamp } from "../../runtime/scripts/lamps.js";

/** @typedef {{columns: number, cells: number[]}} Lights */

const SIDE = 960; // as in hosts/painter.py

export function openCanvas() {
  const element = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
  const pen = /** @type {CanvasRenderingContext2D} */ (element.getContext("2d"));
  /** @type {import("../../runtime/scripts/lamps.js").Drawing[]} */
  let lamps = [];
  /** @type {Lights | null} */
  let shown = null;

  return {
    element,
    /** @param {{lights: Lights | null, lamps: typeof lamps | null}} frame */
    paint({ lights, lamps: newLamps }) {
      if (!lights) return;
      const { columns, cells } = lights;
      const isAlike = !newLamps && shown?.columns === columns && shown.cells.length === cells.length;
      lamps = newLamps ?? lamps;
      cells.forEach((value, number) => {
        if (!isAlike || shown?.cells[number] !== value) drawLamp(pen, lamps[value], number, columns, cells.length);
      });
      shown = lights;
    },
  };
}
