// The PlayMesa SDK, used only through the calls that its official client has too.

import { HEIR_KEY, openDevice, ownKey } from "./device.js";
import { guardWrites } from "./writes.js";

const NOBODY = { kind: "guest", id: "", name: "" };

/** `mesa` is the SDK; a widget that saves nothing has none. */
export async function openPortal(mesa) {
  if (mesa) await (window.mesaReady ??= Promise.resolve(mesa.init()).catch(() => {}));

  function signedIn() {
    if (!mesa) return NOBODY;
    if (!mesa.user.isLoggedIn()) {
      if (window.parent === window) return { ...NOBODY, kind: "local" };
      return mesa.getEnvironment?.() === "local" ? { ...NOBODY, alone: true } : NOBODY;
    }
    const { id, username } = mesa.user.get();
    return { kind: "member", id: String(id), name: String(username ?? "") };
  }

  const write = mesa && guardWrites(mesa.data, () => signedIn().id);
  const device = openDevice(!mesa);
  let lastId = "";

  /** A guest's play belongs to the first account that signs in, even if Python never meets it. */
  function account() {
    const now = signedIn();
    if (now.id && now.id !== lastId && !device.read(HEIR_KEY)) device.write(HEIR_KEY, now.id);
    lastId = now.id;
    return now;
  }

  const loading = [];
  let gameplay = "gameplayStop";
  let told = {};

  /** A portal whose handshake was late has heard nothing so far. A hidden tab is not in play. */
  function announce() {
    const environment = mesa?.getEnvironment?.();
    if (!("gameplay" in told) || environment !== told.environment) told = { loading: 0, gameplay: "gameplayStop" };
    const now = document.hidden ? "gameplayStop" : gameplay;
    const news = [...loading.slice(told.loading), ...(now === told.gameplay ? [] : [now])];
    told = { environment, loading: loading.length, gameplay: now };
    for (const event of news) mesa?.game?.[event]?.();
  }

  account();
  addEventListener("message", account);
  addEventListener("message", announce);
  document.addEventListener("visibilitychange", announce);

  return {
    account,
    profileLanguages: () => (mesa?.user.isLoggedIn() ? [mesa.user.getLocales?.() ?? []].flat().map(String) : []),
    isMuted: () => Boolean(mesa?.audio?.isMuted?.()),
    report(event) {
      if (event.startsWith("loading")) loading.push(event);
      else gameplay = event;
      announce();
    },

    /** The user can change with no event, so every call is checked on its way out and back. */
    async call(kind, id, method, ...parameters) {
      const isCurrent = () => account().kind === kind && account().id === id;
      const [group, name] = method.split(".");
      if (kind === "local" && group === "data") parameters[0] = ownKey(parameters[0]);
      const run = () => (method === "data.setItem" ? write(...parameters) : mesa[group][name](...parameters));
      const result = isCurrent() ? await run() : null;
      return isCurrent() ? result : { error: { code: "unauthorized" } };
    },
  };
}
