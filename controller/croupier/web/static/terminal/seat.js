// Keeps the ledger in step with the table, and sees that every bet sent gets its answer.

import { toast } from "../shared/frame.js";
import { sayRefusal } from "../shared/messages.js";
import { newId } from "../shared/table.js";
import { t } from "../shared/words.js";
import { Ledger } from "./ledger.js";

const RESEND_MS = 1000;
const UNDECIDED = ["offline", "busy", "rate-limited"];
const REFUSALS = {
  "betting-closed": "Too late: betting is closed.",
  stale: "Too late: betting is closed.",
  "below-minimum": "That is below the minimum.",
  "above-maximum": "That is above the maximum.",
  "wager-closed": "That wager is closed for this shoe.",
  differential: "The table's limit on that side is reached.",
};

export class Seat {
  ledger = null;
  /** False until the ledger has caught up with the table. */
  ready = false;
  #syncing = false;
  #sending = false;

  constructor(table, session, changed) {
    Object.assign(this, { table, session, changed });
    table.addEventListener("online", () => this.#sync());
    table.addEventListener("letter", ({ detail }) => this.#hear(detail));
    table.addEventListener("change", () => {
      this.ready &&= table.online;
    });
    setInterval(() => (this.ready ? this.#flush() : this.#sync()), RESEND_MS);
  }

  send(commands) {
    for (const command of commands) this.ledger.expect({ id: newId(), ...command });
    this.#flush();
  }

  /** One at a time and in order, as a small bet may lean on the one before for its minimum. */
  async #flush() {
    if (this.#sending) return;
    this.#sending = true;
    while (this.ready && this.ledger.unanswered.length > 0) {
      const [command] = this.ledger.unanswered;
      const { error } = await this.table.command(command);
      if (UNDECIDED.includes(error?.code)) break;
      this.ledger.answered(command.id);
      if (error) toast(refusal(command, error, this.table.status));
      this.changed();
    }
    this.#sending = false;
  }

  #hear(message) {
    if (!this.ready || !isNumbered(message)) return;
    if (!this.ledger.take(message)) {
      this.ready = false;
      this.#sync();
    }
    this.changed();
  }

  async #sync() {
    if (this.#syncing || !this.table.online) return;
    this.#syncing = true;
    const { table, member } = this.session.about;
    if (this.ledger?.client !== member.name) this.ledger = new Ledger(table, member.name);
    this.ready = await this.#catchUp();
    this.#syncing = false;
    this.#flush();
    this.changed();
  }

  async #catchUp() {
    if (this.ledger.journal !== this.table.state.journal) {
      const snapshot = await this.table.command({ type: "snapshot" });
      if (!snapshot.ok) return false;
      this.ledger.adopt(snapshot);
    }
    for (;;) {
      const reply = await this.table.command({ type: "catch_up", client_since: this.ledger.seq });
      if (!reply.ok) return false;
      for (const message of reply.messages) this.ledger.take(message);
      if (!reply.more) return true;
    }
  }
}

function refusal({ type }, error, status) {
  const { code } = error;
  const late = !type.endsWith("_bet") && ["stale", "out-of-turn"].includes(code);
  if (late) return t("Too late: the table has moved on.");
  return REFUSALS[code] ? t(REFUSALS[code]) : sayRefusal(error, status);
}

/** A snapshot also has a `client_seq`, but is not itself numbered. */
function isNumbered(message) {
  return "client_seq" in message && !("state" in message);
}
