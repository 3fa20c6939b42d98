// The seat's statement, kept fresh, and the one command that awaits its answer.

import { forget, recall, remember } from "../shared/storage.js";
import { newId } from "../shared/table.js";

/** @typedef {Wire.Command | Wire.Offer} Order */
/**
 * @typedef {object} Sent
 * @property {Order & { id: string }} command
 * @property {Wire.BetView[]} bets Those that it places or cancels.
 * @property {string} journal
 * @property {number} shoe
 * @property {number} playersLeft
 * @property {boolean} [interrupted] It has gone unanswered at least once.
 */
/**
 * @typedef {object} Hooks
 * @property {() => void} changed
 * @property {() => void} newPlayer
 * @property {(now: Wire.ReplyStatement, before: Wire.ReplyStatement | null) => void} stated
 * @property {(sent: Sent, error?: Wire.Refusal) => void} answered
 * @property {(sent: Sent) => void} abandoned The table can no longer say what became of it.
 */

const REFRESH_MS = 4000;
const RESEND_MS = 1000;
// A table with a wallet may take 4 s.
const ANSWER_MS = 5000;
// A sound wallet pays sooner, and its player need not be told to wait.
const PAYING_MS = 1500;
const UNDECIDED = ["offline", "busy", "rate-limited"];

export class Seat {
  name = "";
  /** @type {Wire.ReplyStatement | null} */
  statement = null;
  /** Whether the statement can be relied on. Null until the table has been asked. */
  ready = /** @type {boolean | null} */ (null);
  /** @type {Sent | null} */
  sent = null;
  #key = "";
  #delivering = false;
  #asking = Promise.resolve();
  #askQueued = false;
  #sendingSince = 0;

  /**
   * @param {import("../shared/table.js").Table} table
   * @param {import("../shared/session.js").Session} session
   * @param {Hooks} hooks
   */
  constructor(table, session, hooks) {
    this.table = table;
    this.session = session;
    this.hooks = hooks;
    // Earlier versions kept a running total there.
    forget((key) => key.startsWith("ledger/"));
    table.addEventListener("online", () => {
      this.#sit();
      this.#refresh();
    });
    table.addEventListener("clientmessage", (event) => {
      if (event instanceof CustomEvent && "client_seq" in event.detail) this.#refresh();
    });
    table.addEventListener("change", () => {
      if (!table.online) this.ready = null;
    });
    // A lost last message leaves no gap to see, and a wallet's balance changes without one.
    setInterval(() => this.#refresh(), REFRESH_MS);
  }

  get maySend() {
    return Boolean(this.ready) && !this.sent;
  }

  /** What is being sent to the wallet, once that has taken too long. */
  get overdue() {
    return performance.now() - this.#sendingSince > PAYING_MS ? (this.statement?.sending ?? 0) : 0;
  }

  /**
   * Says whether it was sent. It is kept until it is answered, so that a reload changes nothing.
   * @param {Order} order
   * @param {Wire.BetView[]} [bets]
   */
  send(order, bets = []) {
    if (!this.maySend || !this.statement) return false;
    const { journal, players_left: playersLeft } = this.statement;
    const shoe = this.table.state.shoe ?? 0;
    this.sent = { command: { ...order, id: newId() }, bets, journal, shoe, playersLeft };
    remember(this.#key, { ...this.sent, interrupted: true });
    this.#deliver();
    return true;
  }

  /** Takes up the seat that is signed in, which may be another than before. */
  #sit() {
    const { table, member } = this.session.about;
    const key = `unanswered/${table}/${member?.name}`;
    if (key === this.#key) return;
    this.#key = key;
    this.name = member?.name ?? "";
    this.statement = null;
    this.sent = /** @type {Sent | null} */ (recall(key));
    this.hooks.newPlayer();
  }

  /** Resolves on a statement that was asked for after this call. A burst of calls shares one. */
  #refresh() {
    if (!this.#askQueued) {
      this.#askQueued = true;
      this.#asking = this.#asking.then(() => this.#ask()).catch(reportError);
    }
    return this.#asking;
  }

  async #ask() {
    this.#askQueued = false;
    if (!this.table.online) return;
    const reply = await this.table.command({ type: "statement" }, ANSWER_MS);
    if (!this.table.online) return;
    this.ready = reply.ok;
    if (reply.ok) {
      this.#take(reply);
      this.#deliver();
    }
    this.hooks.changed();
  }

  /** @param {Wire.ReplyStatement} now */
  #take(now) {
    const { statement: last, sent } = this;
    const same = last?.journal === now.journal && last.players_left === now.players_left;
    this.statement = now;
    if (!last?.sending) this.#sendingSince = performance.now();
    if (last && !same) this.hooks.newPlayer();
    this.hooks.stated(now, same ? last : null);
    if (!sent) return;
    const sameJournal = sent.journal === now.journal;
    if (sameJournal && sent.playersLeft !== now.players_left) {
      this.#drop(); // it would stake the next player's credit
    } else if (!sameJournal || (this.table.state.shoe ?? 0) > sent.shoe + 1) {
      this.#drop(); // the table keeps its replies for this shoe and the last
      this.hooks.abandoned(sent);
    }
  }

  async #deliver() {
    const { sent } = this;
    if (!sent || this.#delivering) return;
    this.#delivering = true;
    const { error } = await this.table.command(sent.command, ANSWER_MS);
    if (error && UNDECIDED.includes(error.code)) {
      sent.interrupted ||= error.code === "offline";
      setTimeout(() => this.#refresh(), RESEND_MS);
    } else {
      await this.#refresh(); // or a bet would vanish between its reply and its statement
      if (this.sent === sent) {
        this.#drop();
        this.hooks.answered(sent, error);
      }
    }
    this.#delivering = false;
    this.hooks.changed();
  }

  #drop() {
    this.sent = null;
    forget((key) => key === this.#key);
  }
}
