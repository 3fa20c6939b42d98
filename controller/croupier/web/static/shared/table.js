import { Socket } from "./socket.js";

const UNANSWERED = {
  ok: false,
  error: { code: "offline", message: "The table did not answer. Check the screen." },
};

/** `crypto.randomUUID` does not exist over plain HTTP. */
export function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * What a page knows of its table. Events: `change`; `online`, each time it comes back; and
 * `letter`, a message for this client alone.
 */
export class Table extends EventTarget {
  status = null;
  state = null;
  board = null;
  online = false;
  everLost = false;
  #beating = false;
  #bettingEnds = null;
  #waiting = new Map();

  constructor(path, before) {
    super();
    this.socket = new Socket(path, {
      before,
      heard: (topic, payload) => this.#hear(topic, payload),
      lost: () => this.#lose(),
    });
  }

  /** Null unless bets are being taken. */
  get secondsLeft() {
    if (!this.online || this.state.phase !== "betting" || this.#bettingEnds === null) return null;
    return Math.max(0, (this.#bettingEnds - performance.now()) / 1000);
  }

  /** Gives the reply, or the refusal `offline`. It never sends twice by itself. */
  command(fields) {
    const command = { id: newId(), ...fields };
    if (!this.socket.send(command)) return Promise.resolve(UNANSWERED);
    return new Promise((resolve) => this.#waiting.set(command.id, resolve));
  }

  /** The offer that has all of these fields, if the table would accept one now. */
  offer(wanted) {
    const fits = (offer) => Object.entries(wanted).every(([key, value]) => offer[key] === value);
    return this.online ? this.state.offers.find(fits) : undefined;
  }

  #hear(topic, payload) {
    if (topic.startsWith("client/")) {
      this.dispatchEvent(new CustomEvent("letter", { detail: payload }));
      this.#waiting.get(payload.id)?.(payload);
      this.#waiting.delete(payload.id);
      return;
    }
    if (topic === "heartbeat") {
      const left = payload.betting_ms_left;
      this.#beating = true;
      this.#bettingEnds = typeof left === "number" ? performance.now() + left : null;
    } else if (["status", "state", "board"].includes(topic)) {
      const known = this[topic];
      if (known?.journal === payload.journal && payload.seq < known.seq) return;
      this[topic] = payload;
    } else {
      return;
    }
    this.#announce();
  }

  #lose() {
    this.#beating = false;
    this.everLost = true;
    for (const resolve of this.#waiting.values()) resolve(UNANSWERED);
    this.#waiting.clear();
    this.#announce();
  }

  #announce() {
    const wasOnline = this.online;
    const known = Boolean(this.state && this.board);
    this.online = this.#beating && known && this.status?.state === "online";
    if (this.online && !wasOnline) this.dispatchEvent(new Event("online"));
    this.dispatchEvent(new Event("change"));
  }
}
