// JupyterLab takes Enter and the letter keys from any focused control that lacks this mark: after a
// slider was moved, X would cut the cell. The game's view marks its own buttons in the same way.

/** @param {FocusEvent} event */
function keepKeys({ target }) {
  if (target instanceof HTMLElement && target.closest(".lo-wb")) target.dataset.lmSuppressShortcuts = "true";
}

export default {
  initialize() {
    document.addEventListener("focusin", keepKeys);
    return () => document.removeEventListener("focusin", keepKeys);
  },
};
