// The exported game's board. There is no ipycanvas, so the page draws the outlines itself.

import { drawLamp } from "../../runtime/scripts/lamps.js";

/** @typedef {number[]} Lights The state of each cell. */

const SIDE = 960; // as in hosts/painter.py

export function openCanvas() {
  const element = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
  const pen = /** @type {CanvasRenderingContext2D} */ (element.getContext("2d"));
  /** @type {import("../../runtime/scripts/lamps.js").Lamps | null} */
  let lamps = null;
  /** @type {Lights | null} */
  let shown = null;

  return {
    element,
    /** @param {{lights: Lights | null, lamps: typeof lamps}} frame */
    paint({ lights, lamps: newLamps }) {
      lamps = newLamps ?? lamps;
      if (!lights || !lamps) return;
      if (newLamps) {
        pen.resetTransform();
        pen.clearRect(0, 0, SIDE, SIDE);
      }
      for (const [cell, value] of lights.entries()) {
        if (newLamps || shown?.[cell] !== value) drawLamp(pen, lamps, cell, value);
      }
      shown = lights;
    },
  };
}
