// Talks to Pitbook. It asks briefly every second, so a phone that sleeps holds nothing open.

const MILLISECONDS_BETWEEN_LOOKS = 1000;
const MILLISECONDS_TO_ANSWER = 6000;
const NO_ANSWER = 0;
const OK = 200;
const NO_CONTENT = 204;
const NOT_ADMITTED = 403;
const SERVER_TROUBLE = 500;
export const ROUND_IS_OVER = 409;

// Tells its `listener` these things:
//
//   onView(view)              what this phone may see has changed
//   onCondition(condition)    "connected", "offline", "trouble" or "not_admitted"
//   onRefusal(answer)         a sending was not taken, and will not be sent again
//
// It asks `watched()` for the latest action whose reveal this phone has shown.
export class Connection {
  #key;
  #listener;
  // The one sending that has no answer yet. It names its round, so it can count in no other.
  #outbox;
  // The resolver of the promise that `send` has returned for it.
  #settle = null;
  #seen = "";
  #wake = () => {};

  constructor(key, outbox, listener) {
    this.#key = key;
    this.#listener = listener;
    this.#outbox = outbox;
    for (const type of ["online", "pageshow", "visibilitychange"]) addEventListener(type, () => this.#wake());
  }

  get isSending() {
    return this.#outbox.value !== null;
  }

  // Sends orders until Pitbook answers. Resolves to whether it has taken them.
  send(sending) {
    this.#outbox.value = { ...sending, id: crypto.getRandomValues(new Uint32Array(4)).join("-") };
    this.#wake();
    return new Promise((resolve) => (this.#settle = resolve));
  }

  async run() {
    for (;;) {
      const woken = new Promise((resolve) => (this.#wake = resolve));
      if (!document.hidden || this.isSending) await this.#exchange().catch(console.error);
      await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, MILLISECONDS_BETWEEN_LOOKS))]);
    }
  }

  async #exchange() {
    const settle = this.#settle;
    const sending = this.#outbox.value;
    let isTaken = true;
    if (sending) {
      const answer = await this.#ask("orders", { method: "POST", body: JSON.stringify(sending) });
      if (answer.status === NO_ANSWER || answer.status >= SERVER_TROUBLE) {
        this.#listener.onCondition(conditionAfter(answer));
        return;
      }
      this.#outbox.value = null;
      isTaken = answer.status === NO_CONTENT;
      if (!isTaken) this.#listener.onRefusal(answer);
    }
    // Whoever waits for a sending is to find it in the view.
    await this.#look();
    settle?.(isTaken);
  }

  async #look() {
    const query = new URLSearchParams({ seen: this.#seen, watched: this.#listener.watched() ?? "" });
    const answer = await this.#ask(`view?${query}`);
    if (answer.status === NOT_ADMITTED) this.#seen = "";
    if (answer.status === OK) {
      this.#seen = answer.body.stamp;
      this.#listener.onView(answer.body);
    }
    this.#listener.onCondition(conditionAfter(answer));
  }

  async #ask(address, options = {}) {
    const impatience = new AbortController();
    const timer = setTimeout(() => impatience.abort(), MILLISECONDS_TO_ANSWER);
    try {
      const headers = { Authorization: `Bearer ${encodeURIComponent(this.#key)}` };
      const response = await fetch(address, { ...options, headers, signal: impatience.signal });
      const hasData = response.headers.get("Content-Type") === "application/json";
      return { status: response.status, body: hasData ? await response.json() : {} };
    } catch {
      return { status: NO_ANSWER, body: {} };
    } finally {
      clearTimeout(timer);
    }
  }
}

function conditionAfter({ status }) {
  if (status === OK || status === NO_CONTENT) return "connected";
  if (status === NOT_ADMITTED) return "not_admitted";
  return status === NO_ANSWER ? "offline" : "trouble";
}
