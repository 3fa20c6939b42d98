import { Socket } from "./socket.js";

/**
 * @typedef {{ topic: "status", payload: Wire.Status }
 *   | { topic: "state", payload: Wire.State }
 *   | { topic: "board", payload: Wire.Board }
 *   | { topic: "heartbeat", payload: Wire.Heartbeat }
 *   | { topic: `client/${string}`, payload: Wire.ClientMessage }
 *   | { topic: "result" | "event", payload: unknown }} Frame
 */

/** @type {Pick<Wire.ReplyRefused, "ok" | "error">} */
export const UNANSWERED = { ok: false, error: { code: "offline", message: "", args: {} } };

// Heartbeats in a row that lack a message's tag. A display in between acts on the second.
const STALE_BEATS = 4;

/**
 * @param {{ journal: string, seq?: number }} message
 * @param {{ journal: string, seq?: number }} [than]
 */
function isOlder(message, than) {
  return than?.journal === message.journal && Number(message.seq) < Number(than.seq);
}

/** `crypto.randomUUID` does not exist over plain HTTP. */
export function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * What a page knows of its table. Events: `change`; `online`, each time it comes back; and
 * `clientmessage`, a message for this client alone.
 */
export class Table extends EventTarget {
  online = false;
  everLost = false;
  /** @type {{ status?: Wire.Status, state?: Wire.State, board?: Wire.Board }} */
  #retained = {};
  #beating = false;
  #staleBeats = 0;
  /** @type {number | null} */
  #bettingEnds = null;
  /** @type {Map<string, (reply: never) => void>} */
  #waiting = new Map();

  /**
   * @param {string} path
   * @param {() => Promise<unknown>} [before] As for `Socket`.
   */
  constructor(path, before) {
    super();
    this.socket = new Socket(path, {
      before,
      heard: (/** @type {Frame} */ frame) => this.hear(frame),
      lost: () => this.#lose(),
    });
  }

  /** Until then, `status`, `state` and `board` may not be read. */
  get known() {
    const { status, state, board } = this.#retained;
    return Boolean(status && state && board);
  }

  get status() {
    return /** @type {Wire.Status} */ (this.#retained.status);
  }

  get state() {
    return /** @type {Wire.State} */ (this.#retained.state);
  }

  get board() {
    return /** @type {Wire.Board} */ (this.#retained.board);
  }

  /** Null unless bets are being taken. */
  get secondsLeft() {
    if (!this.online || this.state.phase !== "betting" || this.#bettingEnds === null) return null;
    return Math.max(0, (this.#bettingEnds - performance.now()) / 1000);
  }

  /**
   * Gives the reply, or the refusal `offline`. It never sends twice by itself.
   * @template {Wire.Command | Wire.Offer} Sent
   * @param {Sent} fields
   * @param {number} [patienceMs] Without it, only a lost connection ends the wait.
   * @returns {Promise<Wire.Reply<Sent["type"]>>}
   */
  command(fields, patienceMs) {
    const command = { id: newId(), ...fields };
    if (!this.socket.send(command)) return Promise.resolve(UNANSWERED);
    return new Promise((resolve) => {
      this.#waiting.set(command.id, resolve);
      if (patienceMs) setTimeout(() => resolve(UNANSWERED), patienceMs);
    });
  }

  /**
   * The offer that has all of these fields, if the table would accept one now.
   * @param {Partial<Wire.Offer>} wanted
   */
  offer(wanted) {
    /** @param {Wire.Offer} offer */
    const fits = (offer) =>
      Object.entries(wanted).every(([key, value]) => Reflect.get(offer, key) === value);
    return this.online ? this.state.offers.find(fits) : undefined;
  }

  /** @param {Frame} frame */
  hear({ topic, payload }) {
    if (topic === "heartbeat") {
      const left = payload.betting_ms_left;
      this.#beating = true;
      this.#bettingEnds = typeof left === "number" ? performance.now() + left : null;
      this.#announce();
      this.#checkTags(payload.tags);
    } else if (topic === "status" || topic === "state" || topic === "board") {
      if (isOlder(payload, this.#retained[topic])) return;
      Object.assign(this.#retained, { [topic]: payload });
      this.#announce();
    } else if (topic.startsWith("client/")) {
      const { id } = /** @type {{ id: string }} */ (payload);
      this.dispatchEvent(new CustomEvent("clientmessage", { detail: payload }));
      this.#waiting.get(id)?.(/** @type {never} */ (payload));
      this.#waiting.delete(id);
    }
  }

  /**
   * A new socket starts with the latest messages.
   * @param {string} [tags] Version 0.1.0 sends none.
   */
  #checkTags(tags) {
    const stale = tags && Object.values(this.#retained).some(({ tag }) => !tags.includes(tag));
    this.#staleBeats = stale ? this.#staleBeats + 1 : 0;
    if (this.#staleBeats === STALE_BEATS) this.socket.drop();
  }

  #lose() {
    this.#staleBeats = 0;
    this.#beating = false;
    this.everLost = true;
    for (const resolve of this.#waiting.values()) resolve(/** @type {never} */ (UNANSWERED));
    this.#waiting.clear();
    this.#announce();
  }

  #announce() {
    const wasOnline = this.online;
    this.online = this.#beating && this.known && this.status.state === "online";
    if (this.online && !wasOnline) this.dispatchEvent(new Event("online"));
    this.dispatchEvent(new Event("change"));
  }
}
