// The browser's storage. Where localStorage is blocked or full, the tab's history entry stands in,
// which at least survives a reload.

const OUR_KEYS = /^(mesa_local_)?lightsout\.(?!damaged)/;

export function remember(name, value) {
  try {
    history.replaceState({ ...history.state, [name]: value }, "");
    dispatchEvent(new Event("lightsout:remembered"));
  } catch {
    // Browsers limit how often a page may do this.
  }
}

export function openDevice(isSandbox) {
  const spare = isSandbox ? {} : { ...history.state?.spare };
  let durable = !isSandbox;

  function stored() {
    try {
      const entries = isSandbox ? [] : Object.entries(localStorage);
      return Object.fromEntries(entries.filter(([key]) => OUR_KEYS.test(key)));
    } catch {
      durable = false;
      return {};
    }
  }

  function read(key) {
    return key in spare ? spare[key] : (stored()[key] ?? null);
  }

  function write(key, text) {
    const wasSpare = key in spare;
    spare[key] = text;
    if (isSandbox) return;
    try {
      if (text === null) localStorage.removeItem(key);
      else localStorage.setItem(key, text);
      delete spare[key];
    } catch {
      // It stays among the spares.
    }
    durable = !Object.keys(spare).length;
    if (wasSpare || key in spare) remember("spare", spare);
  }

  return {
    write,
    snapshot() {
      const entries = Object.entries({ ...stored(), ...spare }).filter(([, text]) => text !== null);
      return { items: Object.fromEntries(entries), durable };
    },
    swap(key, expected, text) {
      // Python sees half of a character as "?".
      if ((read(key)?.replace(/\p{Surrogate}/gu, "?") ?? null) === expected) write(key, text);
      return [read(key), durable];
    },
    onChange(listener, signal) {
      const relay = ({ key, newValue }) => OUR_KEYS.test(key) && listener(key, newValue);
      if (!isSandbox) addEventListener("storage", relay, { signal });
    },
  };
}
