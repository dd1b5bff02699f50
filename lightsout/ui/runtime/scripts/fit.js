// Makes a label smaller where one long word, as German and Tamil have, would not fit its place.
// The style sheets let labels wrap, and give the size of each step of `data-fit`.

const LABELS = "button:not(.lo-cell), h1, h2, dt, .lo-stat";
const STEPS = 4;

/** @type {WeakMap<Element, string>} The text for which each label was last measured. */
const measured = new WeakMap();

/** @param {Element} label */
const overflows = (label) => label.scrollWidth > label.clientWidth + 1;

/** @param {HTMLElement} root */
export function fitLabels(root) {
  // The layout is made for English, which is spared the measuring.
  const isEnglish = root.querySelector(".lo-stage")?.closest("[lang]")?.getAttribute("lang") === "en";
  const labels = [...root.querySelectorAll(isEnglish ? "[data-fit]" : LABELS)];
  let open = labels.filter((label) => measured.get(label) !== `${innerWidth} ${label.textContent}`);
  for (const label of open) {
    label.removeAttribute("data-fit");
    measured.set(label, `${innerWidth} ${label.textContent}`);
  }
  for (let step = 1; step <= STEPS && open.length; step++) {
    open = open.filter(overflows);
    for (const label of open) label.setAttribute("data-fit", `${step}`);
  }
}
