// Keeps one player's write out of the next player's store.
//
// PlayMesa's own SDK holds a write for a second, then sends it to whoever is signed in by then. It
// cannot be cancelled, only overtaken by another on its key. So when the player changes, the write
// keeps overtaking itself while we read the new player's own value, which then overtakes it for good.
// This cannot wait for Python, which may be more than a second away.

const DEBOUNCE_MS = 1000;
const RETRY_MS = 2000;

/**
 * @param {{getItem(key: string): Promise<any>, setItem(key: string, text: string): Promise<any>}} data The SDK's.
 * @param {() => string} member The id of whoever is signed in; empty for a guest.
 * @returns {(key: string, text: string) => Promise<any>} To use in place of `data.setItem`.
 */
export function guardWrites(data, member) {
  /** @type {Map<string, {text: string, owner: string, isHeld?: boolean}>} */
  const waiting = new Map();

  /** @type {(key: string, text: string) => Promise<any>} */
  function write(key, text) {
    const entry = { text, owner: member() };
    const forget = () => waiting.get(key) === entry && waiting.delete(key);
    const result = Promise.resolve(data.setItem(key, text));
    waiting.set(key, entry);
    setTimeout(forget, DEBOUNCE_MS + 50);
    return result.finally(forget);
  }

  /** @type {(key: string, text: string) => Promise<void>} */
  async function withdraw(key, text) {
    const held = { text, owner: "", isHeld: true };
    const isHeld = () => waiting.get(key) === held;
    const overtake = () => isHeld() && data.setItem(key, text);
    waiting.set(key, held);
    overtake();
    const timer = setInterval(overtake, DEBOUNCE_MS / 3);
    while (isHeld()) {
      const reader = member();
      const own = await data.getItem(key);
      if (own?.error || reader !== member()) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      else if (isHeld()) write(key, own ?? "");
    }
    clearInterval(timer);
  }

  // The SDK learns of a new player by a message, and began to listen before we did.
  addEventListener("message", () => {
    for (const [key, { text, owner, isHeld }] of waiting) {
      if (!isHeld && member() && member() !== owner) withdraw(key, text);
    }
  });

  return write;
}
