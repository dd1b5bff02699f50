// The widget's entry point. The modules of this folder are joined into one by ui/stage.py.

import { openChannel } from "./channel.js";
import { ownsPage, watchConnection } from "./connection.js";
import { openDevice, remember } from "./device.js";
import { openPortal } from "./portal.js";
import { pageServices } from "./services.js";
import { openSpeaker } from "./speaker.js";
import { openView } from "./view.js";

const ACCOUNT_POLL_MS = 250;

async function connect(model, signal) {
  const source = model.get("sdk_source");
  const [portal, canvasModel] = await Promise.all([
    openPortal(source),
    model.widget_manager.get_model(model.get("canvas_id")),
  ]);
  const channel = openChannel(model);
  const device = openDevice(!source);
  const views = new Map();
  const speaker = openSpeaker(
    () => portal.isMuted() || ![...views.keys()].some((root) => root.querySelector(".lo-game:not([data-muted])")),
  );
  const parts = { channel, device, portal, speaker, chosen: {} };
  const services = pageServices(parts);
  const latest = { html: null, lamps: null };
  let account;

  function greet() {
    account = portal.account();
    const link = ownsPage() ? [...new URLSearchParams(location.search)] : [];
    const short = link.filter((pair) => pair.every((text) => text.length <= 500));
    channel.send({ type: "hello", account, link: Object.fromEntries(short), ...device.snapshot() });
  }

  async function run({ id, name, arguments: parameters }) {
    let result;
    try {
      result = await services[name](...parameters);
    } catch (error) {
      result = { error: { code: "page_error", message: String(error) } };
    }
    if (id) channel.send({ type: "reply", id, result: result ?? null });
  }

  model.on("msg:custom", (frame) => {
    channel.acknowledge(frame.received);
    frame.calls.forEach(run);
    for (const part in latest) latest[part] = frame[part] ?? latest[part];
    for (const show of views.values()) show(frame);
    if (frame.html) document.getElementById("lo-splash")?.remove();
  });

  greet();
  if (source) {
    const poll = () => JSON.stringify(portal.account()) !== JSON.stringify(account) && greet();
    const timer = setInterval(poll, ACCOUNT_POLL_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    const wake = () => document.hidden || channel.send({ type: "woke" });
    addEventListener("online", wake, { signal });
    document.addEventListener("visibilitychange", wake, { signal });
    device.onChange((key, text) => channel.send({ type: "stored", key, text }), signal);
  }
  if (ownsPage()) {
    const unanswered = history.state?.unanswered;
    if (unanswered?.keys.length) channel.send({ type: "replay", ...unanswered });
    remember("unanswered", null);
    const beforeReload = () => remember("unanswered", { account, keys: channel.pendingKeys() });
    watchConnection(model.widget_manager.kernel, channel, greet, beforeReload);
  }

  return async function addView(root, viewSignal) {
    const canvasView = await model.widget_manager.create_view(canvasModel);
    const show = openView(root, canvasView.el, parts, viewSignal);
    views.set(root, show);
    show(latest);
    viewSignal.addEventListener("abort", () => {
      views.delete(root);
      canvasView.remove();
    });
  };
}

export default function () {
  const life = new AbortController();
  let connection;
  let owner;
  return {
    initialize({ model }) {
      owner = model;
      return () => life.abort();
    },
    async render({ el }) {
      const view = new AbortController();
      el.classList.add("lo-root");
      connection ??= connect(owner, life.signal);
      await (await connection)(el, view.signal);
      return () => view.abort();
    },
  };
}
