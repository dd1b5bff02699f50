// The browser's side of a tool (see tool.py). It shows the markup that Python sends, and reports what
// a person does. Showing a value fires no event, so nothing that the browser does by itself can edit.

import { base64Of, runErrand } from "../../ui/runtime/scripts/errands.js";
import { patchChildren } from "../../ui/runtime/scripts/patch.js";

/** @typedef {any} Model anywidget's model, whose types are not installed. */
/** @typedef {{key: string, text?: string, gesture?: string}} Input */

const DOUBLE_CLICK_MS = 900;
const FINGER_PX = 44;
const TICK_MS = 700; // between the steps of a replay

const newId = () => Math.random().toString(36).slice(2);

/** @param {any} control Shows the value that its markup gives. */
function showValue(control) {
  if (control.type === "checkbox") control.checked = control.defaultChecked;
  else if (control.options) control.value = control.querySelector("[selected]")?.value;
  else if (control.type !== "file") control.value = control.defaultValue;
}

/**
 * The chosen files as JSON. If they are too large to send, only their names go.
 * @param {HTMLInputElement} chooser
 */
async function filesText(chooser) {
  const files = [...(chooser.files ?? [])];
  const fits = files.reduce((sum, file) => sum + file.size, 0) <= Number(chooser.dataset.limit);
  const read = files.map(async (file) => ({ name: file.name, content: fits ? await base64Of(file) : null }));
  const text = JSON.stringify(await Promise.all(read));
  chooser.value = ""; // so that the same file can be chosen again
  return text;
}

/** @param {{model: Model, el: HTMLElement}} context */
function render({ model, el: root }) {
  const life = new AbortController();
  const sent = new Set();
  /** @type {Map<string, Promise<{el: HTMLElement, remove: () => void}>>} */
  const embedded = new Map();
  /** @type {Input | undefined} A slider's latest place, kept back while Python is at work. */
  let held;
  /** @type {HTMLInputElement | undefined} The field with text that is not yet entered. */
  let typing;
  /** @type {HTMLElement | undefined} The button or slider that the pointer is down on. */
  let pressed;
  let [awaited, gesture, timer] = ["", "", 0];
  let guarded = { key: "", until: 0, x: 0, y: 0, isAnswered: true, isLatest: false };

  /** @param {Input[]} inputs */
  function send(...inputs) {
    for (const input of held ? [held, ...inputs] : inputs) {
      awaited = newId();
      sent.add(awaited);
      model.send({ id: awaited, ...input });
    }
    held = undefined;
    root.toggleAttribute("data-awaiting", Boolean(awaited));
  }

  /** @param {Element} slot */
  async function embed(slot) {
    const [id, manager] = [slot.getAttribute("data-widget") ?? "", model.widget_manager];
    if (!embedded.has(id)) embedded.set(id, manager.get_model(id).then(manager.create_view.bind(manager)));
    const view = await embedded.get(id);
    if (view && view.el.parentElement !== slot) slot.append(view.el);
  }

  function show() {
    if (model.get("answered") === awaited) [awaited, guarded.isAnswered] = ["", true];
    if (!awaited) send();
    // A button must not move between the press and the release.
    if (pressed?.dataset.action) return;
    const wanted = Object.assign(document.createElement("template"), { innerHTML: model.get("html") });
    patchChildren(root, wanted.content);
    root.querySelectorAll("[data-widget]").forEach(embed);
    if (awaited) return;
    for (const control of root.querySelectorAll("[data-edit]")) {
      if (control !== typing && control !== pressed) showValue(control);
    }
    clearTimeout(timer);
    const tick = root.querySelector("[data-tick]")?.getAttribute("data-tick");
    if (tick) timer = setTimeout(() => send({ key: tick }), TICK_MS);
  }

  /**
   * The second half of a double click does nothing, whatever has come to lie under the pointer.
   * @param {MouseEvent} click
   * @param {string} key
   */
  function isRepeat({ timeStamp, clientX, clientY, detail }, key) {
    const isNear = detail > 0 && Math.hypot(clientX - guarded.x, clientY - guarded.y) < FINGER_PX;
    if (key === guarded.key && !guarded.isAnswered) return true;
    if (detail === 2 && isNear && guarded.isLatest) return true; // however slow the system's double click
    return timeStamp < guarded.until && (isNear || key === guarded.key);
  }

  /**
   * An embedded game has its own listeners.
   * @param {string} type
   * @param {(event: any) => unknown} listener
   */
  function listen(type, listener) {
    /** @param {any} event */
    const ours = (event) => event.target.closest("[data-widget]") || listener(event);
    root.addEventListener(type, ours, { signal: life.signal });
  }

  listen("click", async (event) => {
    const button = event.target.closest("[data-action]");
    const key = button?.dataset.action;
    if (isRepeat(event, key)) return event.preventDefault();
    guarded.isLatest = false;
    if (!button) return;
    // After a click on a command, the keys must still reach the element that plays with them.
    const player = /** @type {HTMLElement | null} */ (root.querySelector("[data-keys]"));
    if (event.detail > 0 && button.closest(".lo-wb-header")) player?.focus();
    if (button.hasAttribute("data-once")) {
      const { timeStamp, clientX: x, clientY: y } = event;
      guarded = { key, until: timeStamp + DOUBLE_CLICK_MS, x, y, isAnswered: false, isLatest: true };
    }
    const errand = runErrand(button);
    send({ key, text: errand ? ((await errand) ?? "") : "" });
  });
  function enterTyped() {
    if (typing) send({ key: typing.dataset.edit ?? "", text: typing.value });
    typing = undefined;
  }
  listen("focusout", enterTyped);
  listen("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing && event.target.matches("[type=text]")) enterTyped();
    if (event.repeat && event.key !== "Tab" && event.target.matches("[data-once]")) event.preventDefault();
  });
  listen("keydown", (event) => {
    const key = JSON.parse(event.target.dataset.keys ?? "{}")[event.key.toLowerCase()];
    if (!key || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    send({ key });
  });
  listen("input", ({ target }) => {
    if (target.matches("[type=text], textarea")) typing = target;
    if (!target.hasAttribute("data-live")) return;
    held = { key: target.dataset.edit, text: target.value, gesture };
    if (!awaited) send();
  });
  listen("change", async ({ target }) => {
    const { type, checked, value, dataset } = target;
    if (target.matches("[type=text], textarea, [data-live]")) return;
    if (type === "file") send({ key: dataset.edit, text: await filesText(target) });
    else if (type === "checkbox") send({ key: dataset.edit, text: checked ? "on" : "" });
    else send({ key: dataset.edit, text: value });
  });
  listen("pointerdown", ({ target }) => {
    pressed = target.closest("[data-action], [type=range]") ?? undefined;
    gesture = newId();
  });
  // JupyterLab takes Enter and the letter keys from a focused control that lacks this mark.
  listen("focusin", ({ target }) => {
    target.dataset.lmSuppressShortcuts = "true";
    gesture = newId();
  });
  for (const type of ["pointerup", "pointercancel", "contextmenu"]) {
    const release = () => {
      if (pressed) setTimeout(show); // after the click
      pressed = undefined;
    };
    addEventListener(type, release, { signal: life.signal, capture: true });
  }

  /** @type {(message: {download: string, to: string}, buffers: BlobPart[]) => void} */
  const download = (message, buffers) => {
    if (!sent.has(message.to)) return; // another view asked for it
    const href = URL.createObjectURL(new Blob(buffers));
    Object.assign(document.createElement("a"), { href, download: message.download }).click();
    life.signal.addEventListener("abort", () => URL.revokeObjectURL(href));
  };
  model.on("msg:custom", download);

  root.classList.add("lo-wb");
  model.on("change:html change:answered", show);
  show();
  return () => {
    life.abort();
    clearTimeout(timer);
    for (const view of embedded.values()) view.then((each) => each.remove());
  };
}

export default { render };
