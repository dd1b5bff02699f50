// Takes the keys that play the level, and leaves all others to the page.
const KEYS = new Set(["arrowup", "arrowright", "arrowdown", "arrowleft", "z", "r"]);

function render({ model, el }) {
  el.classList.add("gravity-keys");
  el.tabIndex = 0;
  el.setAttribute("role", "application");
  el.setAttribute("aria-label", "Grav-85 level. Arrow keys turn gravity, Z undoes, R restarts.");
  // Or JupyterLab would move between cells, and take Z and R as its own commands.
  el.dataset.lmSuppressShortcuts = "true";

  el.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (!KEYS.has(key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    model.send(key);
  });

  // After a click on Undo or Restart, the arrow keys must still reach the level.
  const refocus = ({ target, detail }) => {
    const player = target.closest?.(".lo-wb-header button")?.closest(".lo-wb");
    if (detail > 0 && player?.contains(el)) el.focus();
  };
  document.addEventListener("click", refocus);
  return () => document.removeEventListener("click", refocus);
}

export default { render };
