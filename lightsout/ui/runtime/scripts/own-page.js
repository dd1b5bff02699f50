/** Whether this is the game's own page, and not a notebook. */
export function ownsPage() {
  return "lightsOut" in document.body.dataset;
}
