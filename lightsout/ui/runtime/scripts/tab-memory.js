// Small values that last as long as the tab, reloads included. Where sessionStorage is blocked,
// the history entry stands in.

/** A portal may serve many games from one origin. @param {string} name */
const keyOf = (name) => `lightsout.${name}.${location.pathname}`;

/**
 * @param {string} name
 * @returns {any}
 */
export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(keyOf(name)) ?? "null");
  } catch {
    return history.state?.[name];
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function retain(name, value) {
  try {
    sessionStorage.setItem(keyOf(name), JSON.stringify(value));
  } catch {
    remember(name, value);
  }
}

/** @type {typeof retain} */
function remember(name, value) {
  try {
    history.replaceState({ ...history.state, [name]: value }, "");
    dispatchEvent(new Event("lightsout:remembered"));
  } catch {
    // Browsers limit how often a page may do this.
  }
}
