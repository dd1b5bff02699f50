// Keeps clocks running between frames. `data-clock` is the time that Python last gave, in ms.

const readings = new WeakMap();

export function tickClocks(root) {
  for (const clock of root.querySelectorAll("[data-clock]")) {
    if (readings.get(clock)?.given !== clock.dataset.clock) {
      readings.set(clock, { given: clock.dataset.clock, at: Date.now() });
    }
    const { given, at } = readings.get(clock);
    const seconds = Math.floor((Number(given) + Date.now() - at) / 1000);
    const text = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    if (clock.textContent !== text) clock.textContent = text;
  }
}
