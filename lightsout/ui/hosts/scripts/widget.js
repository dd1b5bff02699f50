// The widget's entry point. In a notebook it shows the stage in each of its views. On the game's
// own page, which shows the stage already, it only hands over the model.

import { openClient } from "../../runtime/scripts/client.js";
import { openPortal } from "../../runtime/scripts/portal.js";
import { canvasView } from "./model.js";

/** @type {any} */
const globals = window;

/**
 * @param {import("./model.js").Model} model
 * @param {AbortSignal} signal
 */
async function connect(model, signal) {
  const source = model.get("sdk_source");
  if (source && !globals.Mesa) {
    document.head.append(Object.assign(document.createElement("script"), { textContent: source }));
  }
  const client = openClient({ saves: Boolean(source), signal });
  model.on("msg:custom", client.receive);
  client.connect(await openPortal(source ? globals.Mesa : undefined), (message) => model.send(message));
  return client;
}

export default function () {
  const life = new AbortController();
  /** @type {ReturnType<typeof connect> | undefined} */
  let connection;
  /** @type {import("./model.js").Model} Its listeners outlive any one view. */
  let owner;
  return {
    /** @param {{model: import("./model.js").Model}} context */
    initialize({ model }) {
      owner = model;
      globals.lightsOutAttach?.(model);
      return () => life.abort();
    },

    /** @param {{el: HTMLElement}} context */
    async render({ el }) {
      if (globals.lightsOutAttach) return undefined;
      const view = new AbortController();
      el.classList.add("lo-root");
      const canvas = await canvasView(owner);
      connection ??= connect(owner, life.signal);
      (await connection).addView(el, view.signal).setCanvas(canvas.el);
      return () => {
        view.abort();
        canvas.remove();
      };
    },
  };
}
