// Messages to Python, each delivered once and in order even across a dropped connection.

export function openChannel() {
  const client = Math.random().toString(36).slice(2);
  let unacknowledged = [];
  let count = 0;
  let lastProgress = 0;
  let post;

  function transmit({ number, body }) {
    try {
      post({ client, number, body });
    } catch {
      // The kernel is gone. The connection watcher will notice that nothing answers.
    }
  }

  return {
    connect: (transport) => (post = transport),
    send(body) {
      if (!unacknowledged.length) lastProgress = performance.now();
      const message = { number: ++count, body };
      unacknowledged.push(message);
      transmit(message);
      return count;
    },
    acknowledge(received) {
      const waiting = unacknowledged.filter(({ number }) => number > (received[client] ?? 0));
      if (waiting.length < unacknowledged.length) lastProgress = performance.now();
      unacknowledged = waiting;
    },
    resend: () => unacknowledged.forEach(transmit),
    /** Milliseconds for which a message has gone unanswered. */
    silence: () => (unacknowledged.length ? performance.now() - lastProgress : 0),
    awaits: (wanted) => unacknowledged.some(({ number }) => number === wanted),
    pendingActs: () => unacknowledged.map(({ body }) => body).filter(({ type }) => type === "act"),
  };
}
