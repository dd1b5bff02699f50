// The page's side of a stage: it greets Python, shows frames and runs Python's calls. A host gives
// it a way to send, and hands it what comes back.

import { openChannel } from "./channel.js";
import { HEIR_KEY, openDevice } from "./device.js";
import { askedLanguages } from "./languages.js";
import { pageServices } from "./services.js";
import { openSpeaker } from "./speaker.js";
import { openUnanswered } from "./unanswered.js";
import { openView } from "./view.js";

/**
 * @typedef {{kind: string, id: string, name: string}} Account Only a member has an id.
 * @typedef {Awaited<ReturnType<typeof import("./portal.js").openPortal>>} Portal
 * @typedef {import("./unanswered.js").Act} Act
 * @typedef {{id?: number, name: string, arguments: unknown[]}} Call
 * @typedef {import("./lamps.js").Lamps} Lamps
 * @typedef {{html: string | null, lamps: Lamps | null}} Picture
 * @typedef {Picture & {received: Record<string, number>, calls: Call[]}} Frame
 * @typedef {ReturnType<typeof openClient>} Client
 * @typedef {object} StandIn What a page shows until Python has caught up with the player.
 * @property {(act: Act, isWon: boolean) => boolean} take
 * @property {() => Act[]} made
 * @property {(link: Record<string, string>) => void} visit
 * @property {() => void} end
 */

const ACCOUNT_POLL_MS = 250;

/** @param {string | null} html */
const stampIn = (html) => /data-stamp="(\w+)"/.exec(html ?? "")?.[1];

/**
 * @param {object} options
 * @param {boolean} options.saves False for a widget that reads and writes no storage.
 * @param {import("./address.js").Address} [options.address] Only the game's own page has one.
 * @param {Record<string, (...parameters: any[]) => unknown>} [options.ownServices] More for Python to call.
 * @param {StandIn} [options.standIn]
 * @param {AbortSignal} options.signal
 */
export function openClient({ saves, address, ownServices, standIn, signal }) {
  const channel = openChannel();
  const device = openDevice(!saves);
  // A notebook's widget does not come back after a reload.
  const unanswered = openUnanswered(address ? device : openDevice(true));
  /** @type {Map<HTMLElement, ReturnType<typeof openView>>} */
  const views = new Map();
  /** @type {Picture} */
  const latest = { html: null, lamps: null };
  /** @type {Portal} From the time that `hear` is called. */
  let portal;
  /** @type {Account | undefined} */
  let account;
  /** @type {Act | undefined} The last click on the first screen, before there is a Python. */
  let early;
  /** @type {Record<string, (...parameters: any[]) => unknown>} */
  let services = {};
  // The numbers of the latest messages after which an older frame's address, or picture, is stale.
  let lastVisit = 0;
  let lastSwitch = 0;

  const isAudible = () => [...views.keys()].some((root) => root.querySelector(".lo-game:not([data-muted])"));
  const speaker = openSpeaker(() => portal?.isMuted() || !isAudible());

  /** @param {string} [claimant] An account that has just signed in, in another tab. */
  function greet(claimant) {
    const before = account;
    account = portal.account();
    const owner = account.id;
    const heir = claimant ?? device.read(HEIR_KEY) ?? "";
    const hasLeft = before?.kind === "member" && before.id !== owner;
    address?.claim(owner, hasLeft);
    const greeting = {
      type: "hello",
      address: address?.own() ?? "",
      link: address?.link() ?? {},
      languages: askedLanguages(portal.profileLanguages()),
    };
    /** @type {(player: Account, clicks: import("./unanswered.js").Entry[], to: string) => number} */
    const hello = (player, clicks, to) => {
      const number = channel.send({ ...greeting, account: player, unanswered: clicks, heir: to, ...device.snapshot() });
      unanswered.add(clicks.map((click) => ({ ...click, number })));
      return number;
    };
    // The clicks that a guest left are played as theirs first, so that the heir gets the outcome.
    const guests = heir || owner ? unanswered.inherit("") : [];
    if (guests.length) hello({ kind: "guest", id: "", name: "" }, guests, "");
    const number = hello(account, before?.id === owner ? [] : unanswered.inherit(owner), heir);
    if (hasLeft || guests.length) lastSwitch = number;
    coverOthersScreen();
  }

  /** What one player was doing is never shown to the next, even while Python is out of reach. */
  function coverOthersScreen() {
    for (const root of views.keys()) root.toggleAttribute("data-covered", channel.awaits(lastSwitch));
  }

  function greetIfAnother() {
    if (JSON.stringify(portal.account()) !== JSON.stringify(account)) greet();
  }

  /** @param {Record<string, string>} link */
  function visit(link) {
    if (account) lastVisit = channel.send({ type: "visit", link });
    else standIn?.visit(link);
  }

  /** Those that the screen does not show yet. @returns {Act[]} */
  const pendingActs = () => standIn?.made() ?? channel.pendingActs();

  /**
   * @param {Act} act
   * @param {boolean} [isWon] By the forecast of the clicks before it.
   */
  function send(act, isWon = false) {
    if (!account) {
      early = standIn?.take(act, isWon) ? undefined : act;
      return;
    }
    const owner = account.id;
    greetIfAnother();
    if (owner && owner !== account.id) return; // it was meant for the member who has left
    standIn?.made().push(act);
    const number = channel.send({ type: "act", ...act });
    const entry = { owner, link: address?.shown() ?? {}, act, stamp: stampIn(latest.html), number };
    if (owner === account.id) unanswered.add([entry]);
  }

  /** @param {Call} call */
  async function run({ id, name, arguments: parameters }) {
    let result;
    try {
      result = await services[name](...parameters);
    } catch (error) {
      result = { error: { code: "page_error", message: String(error) } };
    }
    if (id) channel.send({ type: "reply", id, result: result ?? null });
  }

  function watchSurroundings() {
    const timer = setInterval(() => {
      greetIfAnother();
      if (device.isFreed()) channel.send({ type: "freed" });
    }, ACCOUNT_POLL_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    addEventListener("message", greetIfAnother, { signal });
    addEventListener("online", () => document.hidden || channel.send({ type: "woke" }), { signal });
    /** @type {(key: string, text: string | null) => void} */
    const tellStored = (key, text) => {
      if (key === HEIR_KEY && text && account?.kind !== "member") greet(text);
      else channel.send({ type: "stored", key, text });
    };
    device.onChange(tellStored, signal);
  }

  address?.onVisit(visit);

  return {
    channel,
    greet: () => greet(),
    /** The SDK is there, and can say whether sound is wanted. @param {Portal} opened */
    hear(opened) {
      portal = opened;
    },
    /** Whether a reload now would cut a press or an errand short. */
    isBusy: () => [...views.values()].some((view) => view.isBusy()),

    /** Python is there too. @param {(message: object) => void} transmit */
    connect(transmit) {
      /** @type {(link: Record<string, string | null>, depth: number) => void} */
      const setLink = (link, depth) =>
        address?.show(link, depth, channel.awaits(lastVisit) || channel.awaits(lastSwitch));
      services = { ...pageServices({ device, portal, speaker }), setLink, speak() {}, ...ownServices };
      channel.connect(transmit);
      greet();
      if (early) send(early);
      if (saves) watchSurroundings();
      const tellVisibility = () => channel.send({ type: document.hidden ? "hid" : "woke" });
      if (document.hidden) tellVisibility();
      document.addEventListener("visibilitychange", tellVisibility, { signal });
    },

    /** @param {Frame} frame */
    receive(frame) {
      channel.acknowledge(frame.received);
      unanswered.keep(channel.awaits, stampIn(latest.html), stampIn(frame.html ?? latest.html));
      frame.calls.forEach(run);
      latest.html = frame.html ?? latest.html;
      latest.lamps = frame.lamps ?? latest.lamps;
      coverOthersScreen();
      if (standIn && (!latest.html || channel.pendingActs().length)) return;
      const picture = standIn ? latest : frame;
      standIn?.end();
      standIn = undefined;
      for (const view of views.values()) view.show(picture);
    },

    /**
     * @param {HTMLElement} root
     * @param {AbortSignal} viewSignal
     */
    addView(root, viewSignal) {
      const view = openView(root, { channel, pendingActs, send, speaker }, viewSignal);
      views.set(root, view);
      view.show(latest);
      viewSignal.addEventListener("abort", () => views.delete(root));
      return view;
    },
  };
}
