// The functions that Python can call by name (see mesa/page.py).

export function pageServices({ device, portal, speaker }) {
  return {
    sleep: (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds)),
    clock: (until) => new Promise((resolve) => setTimeout(() => resolve(performance.now()), until - performance.now())),
    store: device.write,
    swap: device.swap,
    mesa: portal.call,
    mesaEvent: portal.report,
    sound: speaker.play,

    download(name, text) {
      const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
      Object.assign(document.createElement("a"), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    },
  };
}
