// The PlayMesa SDK, used only through the calls that its official client has too.

const NOBODY = { kind: "guest", id: "", name: "" };

/** The game's own page starts the SDK early; in a notebook it is started here. */
export async function openPortal(source) {
  if (source && !window.mesaReady) {
    const script = Object.assign(document.createElement("script"), { textContent: source });
    document.head.append(script);
    window.mesaReady = window.Mesa?.init();
  }
  const mesa = source ? window.Mesa : undefined;
  if (mesa) await Promise.resolve(window.mesaReady).catch(() => {});

  function account() {
    if (!mesa) return NOBODY;
    if (!mesa.user.isLoggedIn()) return window.parent === window ? { ...NOBODY, kind: "local" } : NOBODY;
    const { id, username } = mesa.user.get();
    return { kind: "member", id: String(id), name: String(username ?? "") };
  }

  return {
    account,
    isMuted: () => Boolean(mesa?.audio.isMuted()),
    report: (event) => mesa?.game[event](),

    /** The user can change with no event, so every call is checked on its way out and back. */
    async call(kind, id, method, ...parameters) {
      const isCurrent = () => account().kind === kind && account().id === id;
      const [group, name] = method.split(".");
      const result = isCurrent() ? await mesa[group][name](...parameters) : null;
      return isCurrent() ? result : { error: { code: "unauthorized" } };
    },
  };
}
