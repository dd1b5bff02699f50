// The page that `lightsout play` serves. Voilà's scripts load widget.js, which connects it to Python.

import { openPage } from "./page.js";

// Rendering ahead costs the server as much as a dozen presses, so a pause for thought must not.
const page = openPage({ pauseInPlay: 20_000 });

/** @returns {{baseUrl?: string, kernelId?: string}} Empty until the rest of the page has come. */
const seat = () => JSON.parse(document.getElementById("jupyter-config-data")?.textContent || "{}");

Object.assign(window, {
  /** Voilà's template calls this. The server soon frees a seat that no browser claims. */
  async lightsOutClaim() {
    const { baseUrl, kernelId } = seat();
    const reply = await fetch(`${baseUrl}api/kernels/${kernelId}`).catch(() => null);
    if (reply?.status === 404) location.reload();
  },
  lightsOutPage: page,
});
// Voilà frees the kernel on leaving only once its scripts have run, and the menu shows long before.
addEventListener("pagehide", () => {
  const { baseUrl, kernelId } = seat();
  if (kernelId) navigator.sendBeacon(`${baseUrl}voila/api/shutdown/${kernelId}`);
});
/** @param {Event} event */
const isNeededScript = ({ target }) => target instanceof HTMLScriptElement && !("optional" in target.dataset);
addEventListener("error", (event) => isNeededScript(event) && page.fail("download"), true);
