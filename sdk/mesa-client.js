// This project's own client for the PlayMesa portal, with the interface of PlayMesa's SDK 1.4.0.
// It defines window.Mesa. A file named mesa-sdk.js beside it is loaded in its place.
// Failures never reject: they resolve as {error: {code, message}}.

(() => {
  "use strict";

  const HANDSHAKE_MS = 1000;
  const DEBOUNCE_MS = 1000;
  const TIMEOUT_MS = 5000;
  const TEXT_LIMIT = 50;
  const LOCAL_PREFIX = "mesa_local_";
  const LOCAL_ID = "local-user";

  let environment = "disabled";
  let user = null;
  let portal = null; // {origin, nonce}, once the parent has answered
  let muted = false;
  let started = null;
  let requestCount = 0;
  const requests = new Map();
  const writes = new Map();
  const listeners = { mute: new Set(), error: new Set() };

  const isText = (value) => typeof value === "string" && value.length > 0;
  const isLabel = (value) => isText(value) && value.length <= TEXT_LIMIT;
  const isLoggedIn = () => Boolean(user) && user.id !== LOCAL_ID;

  function emit(name, detail) {
    for (const listener of [...listeners[name]]) queueMicrotask(() => listener(detail));
  }

  function fail(operation, code, message = code) {
    emit("error", { operation, code, message });
    return { error: { code, message } };
  }

  function post(type, fields) {
    const message = { ...fields, source: "mesa-sdk", type, nonce: portal?.nonce ?? null };
    parent.postMessage(message, portal && portal.origin !== "null" ? portal.origin : "*");
  }

  function request(operation, fields) {
    if (environment === "disabled") return fail(operation, "not_initialized", "Call init() first");
    if (!portal) return answerLocally(operation, fields);
    return new Promise((resolve) => {
      const requestId = `${Date.now().toString(36)}-${++requestCount}`;
      const finish = ({ source, type, nonce, requestId: _, error, ...result }) => {
        clearTimeout(timer);
        requests.delete(requestId);
        resolve(error ? fail(operation, error.code, error.message) : result);
      };
      const timer = setTimeout(finish, TIMEOUT_MS, { error: { code: "timeout" } });
      requests.set(requestId, finish);
      post(`mesa:${operation}`, { ...fields, requestId });
    });
  }

  function answerLocally(operation, { key, value }) {
    if (operation === "leaderboard:submit") return fail(operation, "not_logged_in");
    if (operation === "leaderboard:get") return { playerRank: null, entries: [] };
    if (operation === "leaderboard:getTop") return { entries: [] };
    try {
      if (operation === "data:get") return { value: localStorage.getItem(LOCAL_PREFIX + key) };
      if (operation === "data:set") localStorage.setItem(LOCAL_PREFIX + key, value);
      else if (operation === "data:remove") localStorage.removeItem(LOCAL_PREFIX + key);
      else {
        const ours = Object.keys(localStorage).filter((name) => name.startsWith(LOCAL_PREFIX));
        ours.forEach((name) => localStorage.removeItem(name));
      }
      return { success: true };
    } catch (error) {
      const code = error.name === "QuotaExceededError" ? "quota_exceeded" : "unauthorized";
      return fail(operation, code, error.message);
    }
  }

  /** Ends the wait of a debounced write, with `result` or else by sending it. */
  function settleWrite(key, result) {
    const write = writes.get(key);
    if (!write) return;
    writes.delete(key);
    clearTimeout(write.timer);
    write.resolve(result ?? request("data:set", { key, value: write.value }));
  }

  const settleWrites = (result) => [...writes.keys()].forEach((key) => settleWrite(key, result));

  function receive({ source, origin, data }, handshakeDone) {
    if (source !== parent || typeof data !== "object" || !data) return;
    if (portal && origin !== portal.origin) return;
    if (data.type === "mesa:init") {
      // A write meant for one user's store must never land in another's.
      if (!portal || user?.id !== data.user?.id) {
        settleWrites({ error: { code: "unauthorized", message: "The user changed" } });
      }
      portal = { origin, nonce: data.nonce };
      user = data.user ?? null;
      environment = data.config?.env ?? "mesa";
      handshakeDone();
    } else if (data.type === "mesa:audio:mute") {
      muted = Boolean(data.muted);
      emit("mute", { muted });
    } else if (requests.has(data.requestId)) {
      requests.get(data.requestId)(data);
    } else if (data.type === "mesa:error") {
      const { code, message } = data.error ?? data;
      emit("error", { operation: data.operation, code, message });
    }
  }

  function start(done) {
    const goLocal = () => {
      if (!portal) {
        const [primary = "en", secondary = null] = browserLocales().map((tag) => tag.split("_")[0]);
        user = { id: LOCAL_ID, username: "Guest", avatar: null, languages: { primary, secondary } };
        environment = "local";
      }
      done();
    };
    // A page that is going away cannot wait out the debounce.
    addEventListener("pagehide", () => settleWrites());
    document.addEventListener("visibilitychange", () => document.hidden && settleWrites());
    if (parent === window) return goLocal();
    addEventListener("message", (event) => receive(event, done));
    post("mesa:ready");
    setTimeout(goLocal, HANDSHAKE_MS);
  }

  function browserLocales() {
    return navigator.languages.map((tag) => tag.toLowerCase().replaceAll("-", "_"));
  }

  function locales() {
    const own = isLoggedIn() ? [user.languages?.primary, user.languages?.secondary] : [];
    const tags = own.filter(isText).map((tag) => tag.toLowerCase().replaceAll("-", "_"));
    return [...new Set(tags.length ? tags : browserLocales())];
  }

  const gameEvent = (event) => () => void (portal && post("mesa:game:event", { event }));

  window.Mesa = {
    init: () => (started ??= new Promise((resolve) => start(() => resolve()))),
    getEnvironment: () => environment,
    on: (name, listener) => void listeners[name]?.add(listener),
    off: (name, listener) => void listeners[name]?.delete(listener),
    audio: { isMuted: () => muted },

    user: {
      get: () => user,
      isLoggedIn,
      getLocales: locales,
      getLanguages: () => [...new Set(locales().map((tag) => tag.split("_")[0]))],
    },

    data: {
      async getItem(key) {
        if (!isText(key)) return fail("data:get", "invalid_input");
        const result = await request("data:get", { key });
        return result.error ? result : (result.value ?? null);
      },
      async setItem(key, value) {
        if (!isText(key) || typeof value !== "string") return fail("data:set", "invalid_input");
        if (environment === "disabled") return request("data:set");
        settleWrite(key, { superseded: true });
        return new Promise((resolve) => {
          writes.set(key, { value, resolve, timer: setTimeout(settleWrite, DEBOUNCE_MS, key) });
        });
      },
      async removeItem(key) {
        if (!isText(key)) return fail("data:remove", "invalid_input");
        settleWrite(key, { superseded: true });
        return request("data:remove", { key });
      },
      async clear() {
        settleWrites({ superseded: true });
        return request("data:clear", {});
      },
    },

    leaderboard: {
      async submit({ key = "default", playerName, displayValue, sortValue } = {}) {
        const operation = "leaderboard:submit";
        if (environment !== "disabled" && !isLoggedIn()) return fail(operation, "not_logged_in");
        if (!isLabel(playerName) || !isLabel(displayValue) || !Number.isFinite(sortValue)) {
          return fail(operation, "invalid_input");
        }
        return request(operation, { key, playerName, displayValue, sortValue });
      },
      get: async ({ key = "default" } = {}) => request("leaderboard:get", { key }),
      async getTop({ key = "default", limit = 10 } = {}) {
        const count = Number.isFinite(limit) ? Math.trunc(limit) : 10;
        return request("leaderboard:getTop", { key, limit: Math.min(100, Math.max(1, count)) });
      },
    },

    game: {
      loadingStart: gameEvent("loadingStart"),
      loadingEnd: gameEvent("loadingEnd"),
      gameplayStart: gameEvent("gameplayStart"),
      gameplayStop: gameEvent("gameplayStop"),
    },
  };
})();
