// Notices a lost connection or kernel on the game's own page, and gets play going again.

const BANNER_AFTER_MS = 1500;
const RECONNECT_AFTER_MS = 4000;
const RETRY_EVERY_MS = 1500;
const CONNECT_LIMIT_MS = 8000;
const IDLE_AFTER_MS = 60_000;
const CLICK_LAG_MS = 80;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export function watchConnection(kernel, { channel, greet, isBusy }) {
  const page = document.documentElement;
  let lastInput = performance.now();
  let nextTry = 0;
  let wasCut = false;
  let isGone = false;
  let isLeaving = false;

  const isIdle = () => document.hidden || performance.now() - lastInput > IDLE_AFTER_MS;
  for (const type of ["pointerdown", "keydown", "popstate"]) {
    addEventListener(type, () => (lastInput = performance.now()), true);
  }
  addEventListener("beforeunload", () => (isLeaving = true));
  // Voilà frees the kernel on leaving, so a page restored by the back button has none.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  kernel.statusChanged.connect((_, status) => (isGone ||= /restarting|dead/.test(status)));

  async function recover() {
    const url = `${kernel.serverSettings.baseUrl}api/kernels/${kernel.id}`;
    const reply = await fetch(url, { cache: "no-store", signal: AbortSignal.timeout(5000) });
    if (reply.status === 404) isGone = true;
    // A slow link needs longer than one turn of ours to connect, so the next try waits for this one.
    if (!isGone) return reply.ok && Promise.race([kernel.reconnect(), pause(CONNECT_LIMIT_MS)]);
    // Reloading for someone who has walked away would take the freed kernel straight back.
    if (isIdle() || reply.status >= 500) return;
    // The press that wakes the game must end first, and a finger's click comes just after it.
    do await pause(CLICK_LAG_MS);
    while (isBusy());
    await pause(CLICK_LAG_MS);
    location.reload();
  }

  setInterval(() => {
    if (isLeaving) return;
    const isCut = isGone || kernel.connectionStatus !== "connected";
    if (wasCut && !isCut) {
      channel.resend();
      greet();
    }
    wasCut = isCut;
    const isLost = isCut || channel.silence() > BANNER_AFTER_MS;
    const state = !isLost ? "fine" : isGone && isIdle() ? "idle" : "lost";
    if (page.dataset.connection !== state) page.dataset.connection = state;
    const now = performance.now();
    if (state === "lost" && now > nextTry && (isCut || channel.silence() > RECONNECT_AFTER_MS)) {
      const wait = isCut ? RETRY_EVERY_MS : RECONNECT_AFTER_MS;
      nextTry = Infinity;
      wasCut = true;
      recover()
        .catch(() => {})
        .finally(() => (nextTry = performance.now() + wait));
    }
  }, 200);
}
