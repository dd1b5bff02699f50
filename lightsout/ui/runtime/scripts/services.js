// The functions that Python can call by name (see mesa/page.py).

import { ownsPage } from "./connection.js";

/** Browsers open a file chooser only during a click, so it opens first and Python asks later. */
export function chooseFile() {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  const choice = new Promise((resolve) => {
    input.addEventListener("change", () => resolve(input.files[0]));
    input.addEventListener("cancel", () => resolve(undefined));
  });
  input.click();
  return choice;
}

export async function copyLink(root) {
  try {
    await navigator.clipboard.writeText(location.href);
  } catch {
    // Frames and plain HTTP have no clipboard API.
    const focused = document.activeElement;
    const field = root.appendChild(document.createElement("textarea"));
    field.value = location.href;
    field.select();
    document.execCommand("copy");
    field.remove();
    focused?.focus();
  }
}

export function pageServices({ device, portal, speaker, chosen }) {
  return {
    sleep: (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds)),
    store: device.write,
    swap: device.swap,
    mesa: portal.call,
    mesaEvent: portal.report,
    sound: speaker.play,

    setLink(link) {
      if (!ownsPage()) return;
      const url = new URL(location);
      for (const [name, value] of Object.entries(link)) {
        if (value === null) url.searchParams.delete(name);
        else url.searchParams.set(name, value);
      }
      history.replaceState(history.state, "", url);
    },

    download(name, text) {
      const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
      Object.assign(document.createElement("a"), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    },

    async chosenFile(byteLimit) {
      const file = await chosen.file;
      if (!file) return null;
      const bytes = new Uint8Array(await file.slice(0, byteLimit).arrayBuffer());
      return [file.name, btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))];
    },
  };
}
