// Shows HTML from Python, and tells Python of each click on an element that has `data-action`.

function render({ model, el }) {
  el.classList.add("wb-surface");

  const sameControl = (a, b) =>
    a.dataset.action === b.dataset.action && a.dataset.value === b.dataset.value;

  let pointerIsDown = false;
  let isStale = false;
  const draw = () => {
    // Replacing a button between press and release would swallow the click.
    isStale = pointerIsDown;
    if (isStale) return;
    const focused = el.contains(document.activeElement) && document.activeElement;
    el.innerHTML = model.get("html");
    if (focused) {
      const controls = [...el.querySelectorAll("[data-action]")];
      controls.find((control) => sameControl(control, focused))?.focus({ preventScroll: true });
    }
  };
  const release = () =>
    setTimeout(() => {
      pointerIsDown = false;
      if (isStale) draw();
    });

  el.addEventListener("pointerdown", () => (pointerIsDown = true));
  const listening = new AbortController();
  for (const name of ["pointerup", "pointercancel", "contextmenu"]) {
    window.addEventListener(name, release, { capture: true, signal: listening.signal });
  }

  // JupyterLab takes Enter and the letter keys from any focused control that lacks this mark.
  const keepKeys = ({ target }) => {
    if (el.closest(".wb")?.contains(target)) target.dataset.lmSuppressShortcuts = "true";
  };
  document.addEventListener("focusin", keepKeys, { signal: listening.signal });

  el.addEventListener("click", async ({ target }) => {
    const control = target.closest("[data-action], [data-copy]");
    if (!control) return;
    const { action, value = "", copy } = control.dataset;
    if (action) {
      model.send({ action, value });
    } else {
      control.textContent = await copyText(copy);
    }
  });

  model.on("change:html", draw);
  draw();
  return () => listening.abort();
}

async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return "Copied";
  } catch {
    return "Select the text to copy it";
  }
}

export default { render };
