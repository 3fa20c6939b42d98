// A seat's bets and its running win or loss, built from its numbered messages alone.

import { recall, remember } from "../shared/storage.js";

/** @typedef {Wire.BetView & { coup: number }} Bet */
/** @typedef {Extract<Wire.Letter, { client_seq: number, client: string }>} Numbered */
/** @typedef {Wire.Command | Wire.Offer} Order */

// Far more coups than the table lets a supervisor correct.
const COUPS_KEPT = 500;

/** What the browser keeps. */
class Entries {
  /** @type {string | null} */
  journal = null;
  /** The last `client_seq` taken in. */
  seq = 0;
  /** Earlier coups were somebody else's. */
  afterCoup = 0;
  carried = 0;
  /** @type {Record<string, number>} */
  nets = {};
  /** @type {Bet[]} */
  bets = [];
  /** @type {(Order & { id: string })[]} */
  unanswered = [];
  /** @type {Wire.ClientSettlement | null} */
  lastSettlement = null;
}

export class Ledger extends Entries {
  #key;

  /**
   * @param {string} table
   * @param {string} client
   */
  constructor(table, client) {
    super();
    this.client = client;
    this.#key = `ledger/${table}/${client}`;
    Object.assign(this, recall(this.#key));
  }

  get total() {
    return Object.values(this.nets).reduce((sum, net) => sum + net, this.carried);
  }

  /**
   * Starts on a journal not met before, whose numbers say nothing of the last one's.
   * @param {Wire.ReplySnapshot} snapshot
   */
  adopt({ journal, client_seq, bets, state }) {
    const start = { journal, seq: client_seq, bets, carried: this.total };
    Object.assign(this, new Entries(), start, { afterCoup: state.last_result?.coup ?? 0 });
    this.#save();
  }

  /**
   * False if earlier messages are missing, in which case this one is left for a catch-up.
   * @param {Numbered} message
   */
  take(message) {
    if (message.client_seq > this.seq + 1) return false;
    if (message.client_seq <= this.seq) return true;
    this.seq = message.client_seq;
    if (message.type === "settlement") {
      this.#settle(message);
    } else if (message.type === "transfer") {
      if ((message.coup ?? Number.POSITIVE_INFINITY) > this.afterCoup)
        this.carried += message.amount;
    } else if (message.type === "reply" && "amount" in message) {
      this.carried -= message.amount; // a bank or a bid
      this.answered(message.id);
    } else if (message.type === "reply" && "bet" in message) {
      this.bets = this.bets.filter(({ id }) => id !== message.bet.id);
      if (!message.cancelled) this.bets.push({ ...message.bet, coup: message.coup });
      this.answered(message.id);
    }
    this.#save();
    return true;
  }

  /** @param {Order & { id: string }} command */
  expect(command) {
    this.unanswered.push(command);
    this.#save();
  }

  /** @param {string} commandId */
  answered(commandId) {
    this.unanswered = this.unanswered.filter(({ id }) => id !== commandId);
    this.#save();
  }

  /** For a new player. @param {Wire.State} state */
  reset(state) {
    const afterCoup = state.last_result?.coup ?? 0;
    Object.assign(this, { afterCoup, carried: 0, nets: {}, lastSettlement: null });
    this.#save();
  }

  /** @param {Wire.ClientSettlement} settlement */
  #settle(settlement) {
    const { coup, net, commission_owed } = settlement;
    // Stakes that stayed up after a tie are settled with a later coup.
    const paid = settlement.bets.map(({ id }) => id);
    this.bets = this.bets.filter((bet) => bet.coup !== coup && !paid.includes(bet.id));
    if (coup <= this.afterCoup) return;
    // A revision replaces the coup's figure. Deferred commission counts from when it is owed.
    this.nets[coup] = net - commission_owed;
    if (coup >= (this.lastSettlement?.coup ?? 0)) this.lastSettlement = settlement;
    for (const old of Object.keys(this.nets).slice(0, -COUPS_KEPT)) {
      this.carried += this.nets[old];
      this.afterCoup = Number(old);
      delete this.nets[old];
    }
  }

  #save() {
    remember(this.#key, this);
  }
}
