// The widget's entry point. In a notebook it shows the stage in each of its views. On the game's
// own page, which shows the stage already, it only connects that to Python. A page of stock Voilà's
// it can make its own.

import { openAddress } from "../../runtime/scripts/address.js";
import { openClient } from "../../runtime/scripts/client.js";
import { openPortal } from "../../runtime/scripts/portal.js";
import { watchConnection } from "./connection.js";

/** @typedef {any} Model anywidget's model (see hosts/widget.py), whose types are not installed. */

const TRIES = 30;

/** @type {any} */
const globals = window;

/**
 * A new view of the widget's ipycanvas.
 * @param {Model} model
 * @returns {Promise<{el: HTMLElement, remove: () => void}>}
 */
async function canvasView(model) {
  const manager = model.widget_manager;
  for (let left = TRIES; ; left--) {
    try {
      return await manager.create_view(await manager.get_model(model.get("canvas_id")));
    } catch (error) {
      // The manager gives up on a model after 2 s, even if that has arrived in its last pause.
      if (!left) throw error;
    }
  }
}

/**
 * It needs no view of the model: Voilà stops looking for one after 2 s, and then never renders it.
 * @type {(model: Model, page: ReturnType<typeof import("./page.js").openPage>) => Promise<void>}
 */
async function attach(model, page) {
  model.on("msg:custom", page.receive);
  await page.connect((await canvasView(model)).el, (message) => model.send(message));
  watchConnection(model.widget_manager.kernel, page.client);
}

/**
 * @param {Model} model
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
  client.hear(await openPortal(source ? globals.Mesa : undefined));
  client.connect((message) => model.send(message));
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
  /** @type {Model} Its listeners outlive any one view. */
  let owner;
  return {
    /** @param {{model: Model}} context */
    initialize({ model }) {
      owner = model;
      if (globals.lightsOutPage) attach(model, globals.lightsOutPage).catch(() => globals.lightsOutPage.fail("fault"));
      return () => life.abort();
    },

    /** @param {{el: HTMLElement}} context */
    async render({ el }) {
      if (globals.lightsOutPage) return undefined;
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
