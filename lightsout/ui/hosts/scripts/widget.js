// The widget's entry point. In a notebook it shows the stage in each of its views. On the game's
// own page, which shows the stage already, it only hands over the model. A page of stock Voilà's
// it can make its own.

import { openAddress } from "../../runtime/scripts/address.js";
import { openClient } from "../../runtime/scripts/client.js";
import { openPortal } from "../../runtime/scripts/portal.js";
import { watchConnection } from "./connection.js";
import { canvasView } from "./model.js";

/** @type {any} */
const globals = window;

/**
 * @param {import("./model.js").Model} model
 * @param {AbortSignal} signal
 * @param {import("../../runtime/scripts/address.js").Address} [address]
 */
async function connect(model, signal, address) {
  const source = model.get("sdk_source");
  if (source && !globals.Mesa) {
    document.head.append(Object.assign(document.createElement("script"), { textContent: source }));
  }
  const client = openClient({ saves: Boolean(source), address, signal });
  model.on("msg:custom", client.receive);
  client.connect(await openPortal(source ? globals.Mesa : undefined), (message) => model.send(message));
  if (address) watchConnection(model.widget_manager.kernel, client);
  return client;
}

/** Gives the game's root. Our styles then hide Voilà's own elements. */
function takeOverPage() {
  document.title = "Lights Out";
  document.body.className = document.body.dataset.lightsOut = "";
  return document.body.appendChild(Object.assign(document.createElement("div"), { id: "lo-root" }));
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
      const linkNames = "voila" in document.body.dataset && owner.get("link_names");
      const root = linkNames?.length ? takeOverPage() : el;
      root.classList.add("lo-root");
      const canvas = await canvasView(owner);
      connection ??= connect(owner, life.signal, root === el ? undefined : openAddress(linkNames));
      (await connection).addView(root, view.signal).setCanvas(canvas.el);
      return () => {
        view.abort();
        canvas.remove();
      };
    },
  };
}
