// Laying chips, and confirming or cancelling bets. Each button has one meaning and one place.

import { el } from "../shared/dom.js";
import { button } from "../shared/keys.js";
import { t } from "../shared/words.js";
import { lastPlayed, whyBarred } from "./account.js";
import { Rack } from "./chips.js";
import { askWhichBets } from "./sheets.js";
import { Slip, stakeOn } from "./slip.js";
import { Spots } from "./spots.js";
import { unconfirmed } from "./wording.js";

export class Betting {
  spots = new Spots((wager) => this.#lay(wager));
  #slip = new Slip();
  /** The chips of the slip that was last sent. @type {import("./slip.js").Chip[]} */
  #confirmed = [];
  /** @type {Pick<Wire.State, "coup" | "number"> | null} */
  #lastOpened = null;
  #buttons = {
    undo: this.#button(".undo", () => this.#slip.undo(), true),
    clear: this.#button(".clear", () => this.#slip.clear()),
    rebet: this.#button(".rebet", () => this.#slip.lay(this.table.state.coup, this.#lastBets())),
    cancel: this.#button(".cancel", () => this.#cancel()),
    confirm: this.#button(".primary", () => this.#confirm()),
  };

  /**
   * @param {import("../shared/table.js").Table} table
   * @param {import("./seat.js").Seat} seat
   * @param {import("./messages.js").Messages} messages
   * @param {() => void} changed
   */
  constructor(table, seat, messages, changed) {
    this.table = table;
    this.seat = seat;
    this.messages = messages;
    this.changed = changed;
    this.rack = new Rack(table);
    this.footer = el("footer", this.rack.node, el(".actions", Object.values(this.#buttons)));
  }

  reset() {
    this.#slip.clear();
    this.#confirmed = [];
    this.rack.reset();
  }

  /** A refused slip goes back on the layout, to be mended. @param {import("./seat.js").Sent} sent */
  giveBack({ command }) {
    const { coup } = this.table.state;
    if (command.type === "place_bets" && command.coup === coup && this.#isOpenFor(coup)) {
      this.#slip.lay(coup, this.#confirmed);
    }
  }

  show() {
    this.#followTheClock();
    const { seat } = this;
    const { undo, clear, rebet, cancel, confirm } = this.#buttons;
    const open = Boolean(seat.ready) && this.#isOpenFor(this.table.state.coup);
    const mayStake = open && !whyBarred(this.table, seat);
    const laid = !this.#slip.empty;
    const hasBets = Boolean(seat.statement?.bets.length);
    const bare = !laid && !hasBets && !seat.sent;
    this.spots.show(this.#shownWagers(), this.table.status, (wager) => ({
      open: mayStake && this.#isOffered(wager),
      placed: seat.statement?.stakes[wager] ?? 0,
      sending: stakeOn(wager, this.#sending()),
      staged: stakeOn(wager, this.#slip.chips),
      returned: bare ? this.#returned(wager) : 0,
    }));
    this.rack.show();
    offer(undo, t("Undo"), laid);
    offer(clear, t("Clear"), laid);
    offer(rebet, t("Rebet"), mayStake && bare && this.#lastBets().length > 0);
    offer(cancel, t("Cancel a bet"), open && seat.maySend && hasBets);
    offer(confirm, t("Confirm"), mayStake && seat.maySend && laid);
  }

  /** Chips outlast a lost connection, but not the close. */
  #followTheClock() {
    const { table, messages } = this;
    const slip = this.#slip;
    const { phase, coup, number } = table.state;
    if (!table.online) slip.interrupted = true;
    if (!this.seat.ready) return; // they may be those of a player who has left
    const opens = phase === "betting" && coup !== this.#lastOpened?.coup;
    if (opens) messages.removeOld();
    if (!slip.empty && !this.#isOpenFor(slip.coup)) {
      const lost = { bets: slip.asBets(), number: this.#lastOpened?.number ?? 0 };
      const offline = slip.interrupted;
      messages.add("warning", () => unconfirmed(table, lost, offline), { brief: true });
      slip.clear();
    }
    slip.interrupted = false;
    if (opens) this.#lastOpened = { coup, number };
  }

  /** @param {number | null} coup */
  #isOpenFor(coup) {
    const { online, state } = this.table;
    return online && state.phase === "betting" && state.coup === coup;
  }

  /** Those that this seat may make. */
  #ownWagers() {
    const { state, board } = this.table;
    if (!state.bank) return Object.keys(board.wagers);
    return state.bank.places[this.seat.name]?.wagers ?? [];
  }

  /** A spot stays while there is money on it, even one that the seat could not use again. */
  #shownWagers() {
    const lying = [...(this.seat.statement?.bets ?? []), ...this.#sending(), ...this.#slip.chips];
    const names = new Set([...this.#ownWagers(), ...lying.map(({ wager }) => wager)]);
    const all = Object.entries(this.table.board.wagers);
    return Object.fromEntries(all.filter(([name]) => names.has(name)));
  }

  /** @param {string} wager */
  #isOffered(wager) {
    return this.#ownWagers().includes(wager) && !this.table.state.closed_wagers.includes(wager);
  }

  #sending() {
    const { sent, statement } = this.seat;
    if (sent?.command.type !== "place_bets") return [];
    return sent.bets.filter(({ id }) => !statement?.bets.some((bet) => bet.id === id));
  }

  /** @param {string} wager */
  #returned(wager) {
    const { phase, last_result: result } = this.table.state;
    const line = this.seat.statement?.coups.find(({ coup }) => coup === result?.coup);
    return phase === "dealing" ? 0 : (line?.returns[wager] ?? 0);
  }

  /** Those that can be made again. A call is for a bank that has since changed. */
  #lastBets() {
    const { statement } = this.seat;
    const bets = (statement && lastPlayed(statement)?.bets) ?? [];
    return bets.filter(
      ({ wager }) => this.#isOffered(wager) && !this.table.board.wagers[wager].call,
    );
  }

  /** @param {string} wager */
  #lay(wager) {
    const { coup, bank } = this.table.state;
    const slip = this.#slip;
    if (bank && this.table.board.wagers[wager].call) {
      slip.clear(); // a call is the whole bank, however often it is touched
      slip.lay(coup, [{ wager, stake: bank.amount }]);
    } else {
      slip.lay(coup, [{ wager, stake: this.rack.chosen }]);
    }
    this.changed();
  }

  #confirm() {
    const { coup, chips } = this.#slip;
    const bets = this.#slip.asBets();
    if (coup === null || !this.seat.send({ type: "place_bets", coup, bets }, bets)) return;
    this.#confirmed = chips;
    this.#slip.clear();
  }

  async #cancel() {
    const { coup } = this.table.state;
    const alive = () => this.seat.maySend && this.#isOpenFor(coup);
    const bets = await askWhichBets(this.table, this.seat.statement?.bets ?? [], alive);
    if (!bets || coup === null) return;
    this.seat.send({ type: "cancel_bets", coup, bets: bets.map(({ id }) => id) }, bets);
  }

  /**
   * @param {string} selector
   * @param {() => unknown} act
   */
  #button(selector, act, repeats = false) {
    const press = async () => {
      await act();
      this.changed();
    };
    return button(selector, { press, repeats });
  }
}

/**
 * @param {HTMLButtonElement} node
 * @param {string} text
 * @param {boolean} enabled
 */
function offer(node, text, enabled) {
  if (node.textContent !== text) node.textContent = text;
  node.disabled = !enabled;
}
