// A stand-in for PlayMesa: frames the game, and relays the SDK's messages to serve/portal.py.
// The name and the switches live in the address, such as ?user=Ada&handshake=3000, so they
// survive a reload even where storage is blocked.

const LOG_LENGTH = 50;
const KEEPALIVE_LIMIT = 30_000; // browsers refuse larger requests that outlive their page

const element = (id) => document.getElementById(id);
const frame = element("game");
const switches = element("switches").elements;
const query = new URLSearchParams(location.search);
const { game, sandbox } = await (await fetch("api")).json();
const gameUrl = new URL(game);
// A game that listens on every address is reached by the name that reached the portal.
if (gameUrl.hostname === "127.0.0.1" && !/localhost$/.test(location.hostname)) {
  gameUrl.hostname = location.hostname;
}
let nonce = null;

const name = () => query.get("user")?.trim().toWellFormed().slice(0, 100) || null;
const userId = () => name() && `user-${name().normalize("NFKC").toLowerCase()}`.slice(0, 200);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const tell = (message) => frame.contentWindow.postMessage(message, gameUrl.origin);

function setQuery(key, value) {
  if (value) query.set(key, value);
  else query.delete(key);
  history.replaceState(null, "", `?${query}`);
}

function log(text) {
  const list = element("log");
  list.prepend(Object.assign(document.createElement("li"), { textContent: text }));
  list.children[LOG_LENGTH]?.remove();
}

function shakeHands() {
  nonce = Math.random().toString(36).slice(2);
  const languages = { primary: switches.language.value.trim() || navigator.language, secondary: null };
  const user = name() && { id: userId(), username: name(), avatar: null, languages };
  tell({ type: "mesa:init", user, config: { env: "mesa" }, nonce });
  tell({ type: "mesa:audio:mute", muted: switches.mute.checked });
}

async function ask(request) {
  const body = JSON.stringify(request);
  try {
    const headers = { "Content-Type": "application/json" };
    const keepalive = body.length < KEEPALIVE_LIMIT;
    return await (await fetch("api", { method: "POST", headers, body, keepalive })).json();
  } catch (error) {
    return { error: { code: "network_error", message: error.message } };
  }
}

async function relay(message) {
  const request = { ...message, user: userId() };
  const isAffected = message.type.includes(switches.only.value);
  const code = isAffected && switches.error.value;
  const isDropped = isAffected && switches.drop.checked;
  if (isAffected && switches.delay.valueAsNumber) await pause(switches.delay.valueAsNumber);
  // A dropped reply is the nasty case: the request has been carried out all the same.
  const result = code ? { error: { code, message: "Switched on in the portal" } } : await ask(request);
  log(`${message.type} ${isDropped ? "dropped" : (result.error?.code ?? "ok")}`);
  const type = `mesa:${message.type.split(":")[1]}:response`;
  if (!isDropped) tell({ type, requestId: message.requestId, ...result });
}

addEventListener("message", async ({ source, origin, data }) => {
  const isFromGame = source === frame.contentWindow && origin === gameUrl.origin;
  if (!isFromGame || data?.source !== "mesa-sdk" || typeof data.type !== "string") return;
  if (data.type === "mesa:ready") {
    nonce = null;
    await pause(switches.handshake.valueAsNumber);
    shakeHands();
  } else if (nonce && data.nonce === nonce) {
    if (data.type === "mesa:game:event") log(data.event);
    else relay(data);
  }
});

function showAccount() {
  element("who").textContent = name();
  element("name").hidden = element("name").disabled = Boolean(name());
  element("sign").textContent = name() ? "Sign out" : "Sign in";
}

element("account").addEventListener("submit", (event) => {
  event.preventDefault();
  setQuery("user", name() ? "" : element("name").value.trim());
  showAccount();
  if (nonce) shakeHands();
});

for (const control of switches) {
  const isBox = control.type === "checkbox";
  if (query.has(control.name)) control[isBox ? "checked" : "value"] = query.get(control.name);
  control.addEventListener("input", () => {
    setQuery(control.name, isBox ? control.checked && "1" : control.value);
    if (control === switches.mute) tell({ type: "mesa:audio:mute", muted: control.checked });
  });
}

// The rest of the address, such as ?level=4x4_2state_07, is for the game.
for (const [key, value] of query) {
  if (key !== "user" && !switches[key]) gameUrl.searchParams.set(key, value);
}
showAccount();
if (sandbox) frame.sandbox = "allow-scripts allow-same-origin";
frame.src = gameUrl;
