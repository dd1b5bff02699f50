// Turns the cube. Which way it faces is this page's own affair, so a turn waits for no answer.
// The style sheet folds the faces, and this reads where they lie from their transforms.

/** @typedef {[across: number, down: number]} Way */

const SWIPE_PX = 20;
const TURN_MS = 320;
/** @type {Record<string, Way>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export function watchCube(root, signal) {
  /** @type {HTMLElement | null} */
  let solid = null;
  let facing = new DOMMatrix();
  /** @type {Element | undefined} */
  let hinted;
  /** @type {PointerEvent | null} Until it has moved far enough to be a swipe. */
  let start = null;
  /** @type {WeakSet<Element>} Buttons on which the latest touch became a swipe. */
  const swiped = new WeakSet();

  /** @type {(event: Event, selector: string) => HTMLElement | null} */
  const within = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);

  /** @type {(type: string, listener: (event: any) => void) => void} */
  const listen = (type, listener) => root.addEventListener(type, listener, { signal, capture: true });

  /** Of a cell or a face, as the cube now stands. @param {Element} part */
  const placeOf = (part) => facing.multiply(new DOMMatrix(getComputedStyle(part).transform));

  /** @param {Element} part */
  function sideOf(part) {
    const { m31, m32, m33 } = placeOf(part);
    return m33 > 0.5 ? "front" : m31 > 0.5 ? "right" : m32 < -0.5 ? "top" : "hidden";
  }

  function markSides() {
    const sides = [...(solid?.querySelectorAll(".lo-face") ?? [])].map(sideOf);
    root.querySelectorAll(".lo-face").forEach((face, number) => {
      face.setAttribute("data-side", sides[number % sides.length]);
    });
  }

  /** @type {(x: number, y: number, z: number, degrees: number) => void} */
  function rotate(x, y, z, degrees) {
    const frames = [0, degrees].map((angle) => ({
      transform: `var(--tilt) rotate3d(${x},${y},${z},${angle}deg) ${facing}`,
    }));
    facing = new DOMMatrix().rotateAxisAngle(x, y, z, degrees).multiply(facing);
    const duration = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : TURN_MS;
    solid?.animate(frames, { duration, easing: "ease-out", fill: "forwards" });
    markSides();
  }

  /** Brings the face that lies that way to the front. @param {Way} way */
  const turnTo = ([across, down]) => rotate(down, -across, 0, 90);

  /** @param {Element} cell */
  function bringToFront(cell) {
    const { m31, m32, m33 } = placeOf(cell);
    if (m33 < -0.5) rotate(0, 1, 0, 180);
    else if (m33 < 0.5) turnTo([Math.round(m31), Math.round(m32)]);
  }

  /** The cell nearest to one step from this one, which at an edge is round it.
   * @type {(cell: HTMLElement, way: Way) => Element} */
  function step(cell, [across, down]) {
    const { m41, m42, m43 } = placeOf(cell);
    const [x, y] = [m41 + across * cell.offsetWidth, m42 + down * cell.offsetWidth];
    const others = [...(cell.parentElement?.children ?? [])];
    const gaps = others.map(placeOf).map((to) => Math.hypot(to.m41 - x, to.m42 - y, to.m43 - m43));
    return others[gaps.indexOf(Math.min(...gaps))];
  }

  listen("keydown", (/** @type {KeyboardEvent} */ event) => {
    const [cell, way] = [within(event, ".lo-solid .lo-cell"), ARROWS[event.key]];
    if (!way || event.altKey || !solid || solid.closest("[inert]") || !(cell || event.shiftKey)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.shiftKey || !cell) return turnTo(way);
    bringToFront(cell);
    const next = /** @type {HTMLElement} */ (step(cell, way));
    bringToFront(next);
    next.focus({ preventScroll: true });
  });
  // A key must not press a light that cannot be seen.
  listen("keyup", (/** @type {KeyboardEvent} */ event) => {
    const cell = within(event, ".lo-solid .lo-cell");
    if (cell && ["Tab", "Enter", " "].includes(event.key) && sideOf(cell) === "hidden") bringToFront(cell);
  });
  listen("pointerdown", (/** @type {PointerEvent} */ event) => {
    start = event.isPrimary && within(event, "[data-layout=cube]") ? event : null;
    swiped.delete(within(event, "button") ?? root);
  });
  listen("pointermove", (/** @type {PointerEvent} */ event) => {
    if (start?.pointerId !== event.pointerId || !event.buttons) return;
    const [across, down] = [start.clientX - event.clientX, start.clientY - event.clientY];
    if (Math.hypot(across, down) < SWIPE_PX) return;
    swiped.add(within(start, "button") ?? root);
    start = null;
    turnTo(Math.abs(across) > Math.abs(down) ? [Math.sign(across), 0] : [0, Math.sign(down)]);
  });
  listen("pointerup", () => {
    start = null;
  });
  listen("click", (/** @type {MouseEvent} */ event) => {
    const button = within(event, "button");
    if (button && event.detail && swiped.has(button)) event.stopPropagation();
    // Half a turn about this axis shows just the three faces that were hidden.
    else if (button?.matches(".lo-turn")) rotate(1, 0, -1, 180);
  });

  return {
    /** Call after each new screen. @param {import("./lamps.js").Lamps | undefined} lamps */
    redraw(lamps) {
      const shown = /** @type {HTMLElement | null} */ (root.querySelector(".lo-solid"));
      if (shown !== solid) [solid, facing] = [shown, new DOMMatrix()];
      if (!solid || !lamps) return;
      // A hole's drawing is only the wipe, so the longest is a light's.
      const light = lamps.kinds.reduce((one, other) => (other[0].length > one[0].length ? other : one));
      light.forEach((drawing, value) => {
        const paths = drawing.map(([outline, colour]) => `<path d="${outline}" fill="${colour}"/>`).join("");
        const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-.5 -.5 1 1">${paths}</svg>`;
        root.style.setProperty(`--lamp-${value}`, `url("data:image/svg+xml,${encodeURIComponent(svg)}")`);
      });
      const hints = [...solid.querySelectorAll("[data-hinted]")];
      if (hints[0] && hints[0] !== hinted && hints.every((hint) => sideOf(hint) === "hidden")) bringToFront(hints[0]);
      hinted = hints[0];
      markSides();
    },
  };
}
