// Keeps the ledger in step with the table, and sees that every bet sent gets its answer.

import { toast } from "../shared/frame.js";
import { sayRefusal } from "../shared/messages.js";
import { newId } from "../shared/table.js";
import { t } from "../shared/words.js";
import { Ledger } from "./ledger.js";

const RESEND_MS = 1000;
const UNDECIDED = ["offline", "busy", "rate-limited"];
const TOO_LATE = ["betting-closed", "stale", "out-of-turn"];

export class Seat {
  /** @type {Ledger | null} */
  ledger = null;
  /** False until the ledger has caught up with the table. */
  ready = false;
  #syncing = false;
  #sending = false;

  /**
   * @param {import("../shared/table.js").Table} table
   * @param {import("../shared/session.js").Session} session
   * @param {() => void} changed
   */
  constructor(table, session, changed) {
    this.table = table;
    this.session = session;
    this.changed = changed;
    table.addEventListener("online", () => this.#sync());
    table.addEventListener("letter", (event) => {
      if (event instanceof CustomEvent) this.#hear(event.detail);
    });
    table.addEventListener("change", () => {
      this.ready &&= table.online;
    });
    setInterval(() => (this.ready ? this.#flush() : this.#sync()), RESEND_MS);
  }

  /** @param {import("./ledger.js").Order[]} commands */
  send(commands) {
    for (const command of commands) this.ledger?.expect({ id: newId(), ...command });
    this.#flush();
  }

  /** One at a time and in order, as a small bet may lean on the one before for its minimum. */
  async #flush() {
    if (this.#sending) return;
    this.#sending = true;
    while (this.ready && this.ledger?.unanswered.length) {
      const [command] = this.ledger.unanswered;
      const { error } = await this.table.command(command);
      if (error && UNDECIDED.includes(error.code)) break;
      this.ledger.answered(command.id);
      if (error) toast(refusal(command, error, this.table.status));
      this.changed();
    }
    this.#sending = false;
  }

  /** @param {Wire.Letter} message */
  #hear(message) {
    if (!this.ready || !isNumbered(message)) return;
    if (!this.ledger?.take(message)) {
      this.ready = false;
      this.#sync();
    }
    this.changed();
  }

  async #sync() {
    const { table, member } = this.session.about;
    if (this.#syncing || !this.table.online || !member) return;
    this.#syncing = true;
    if (this.ledger?.client !== member.name) this.ledger = new Ledger(table, member.name);
    this.ready = await this.#catchUp(this.ledger);
    this.#syncing = false;
    this.#flush();
    this.changed();
  }

  /** @param {Ledger} ledger */
  async #catchUp(ledger) {
    if (ledger.journal !== this.table.state.journal) {
      const snapshot = await this.table.command({ type: "snapshot" });
      if (!snapshot.ok) return false;
      ledger.adopt(snapshot);
    }
    for (;;) {
      const reply = await this.table.command({ type: "catch_up", client_since: ledger.seq });
      if (!reply.ok) return false;
      for (const message of reply.messages) ledger.take(message);
      if (!reply.more) return true;
    }
  }
}

/**
 * A player who was too slow needs no word of coups' numbers or turns.
 * @param {import("./ledger.js").Order} command
 * @param {Wire.Refusal} error
 * @param {Wire.Status} status
 */
function refusal({ type }, error, status) {
  if (!TOO_LATE.includes(error.code)) return sayRefusal(error, status);
  return type.endsWith("_bet")
    ? t("Too late: betting is closed.")
    : t("Too late: the table has moved on.");
}

/**
 * A snapshot also has a `client_seq`, but is not itself numbered.
 * @param {Wire.Letter} message
 * @returns {message is import("./ledger.js").Numbered}
 */
function isNumbered(message) {
  return "client_seq" in message && !("state" in message);
}
