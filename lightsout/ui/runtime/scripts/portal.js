// The PlayMesa SDK, used only through the calls that its official client has too.

import { guardWrites } from "./writes.js";

const NOBODY = { kind: "guest", id: "", name: "" };

/** `mesa` is the SDK; a widget that saves nothing has none. */
export async function openPortal(mesa) {
  if (mesa) await (window.mesaReady ??= Promise.resolve(mesa.init()).catch(() => {}));

  function account() {
    if (!mesa) return NOBODY;
    if (!mesa.user.isLoggedIn()) return window.parent === window ? { ...NOBODY, kind: "local" } : NOBODY;
    const { id, username } = mesa.user.get();
    return { kind: "member", id: String(id), name: String(username ?? "") };
  }

  const write = mesa && guardWrites(mesa.data, () => account().id);

  return {
    account,
    profileLanguages: () => (mesa?.user.isLoggedIn() ? [mesa.user.getLocales?.() ?? []].flat().map(String) : []),
    isMuted: () => Boolean(mesa?.audio.isMuted()),
    report: (event) => mesa?.game[event](),

    /** The user can change with no event, so every call is checked on its way out and back. */
    async call(kind, id, method, ...parameters) {
      const isCurrent = () => account().kind === kind && account().id === id;
      const [group, name] = method.split(".");
      const run = () => (method === "data.setItem" ? write(...parameters) : mesa[group][name](...parameters));
      const result = isCurrent() ? await run() : null;
      return isCurrent() ? result : { error: { code: "unauthorized" } };
    },
  };
}
