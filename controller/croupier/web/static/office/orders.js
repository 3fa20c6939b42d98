// Sends a manager's command to a table. One that had no answer is remembered, also over a reload,
// and is repeated under its own id, so that a fill is never counted twice.

import { el } from "../shared/dom.js";
import { sayRefusal } from "../shared/messages.js";
import { forget, recall, remember } from "../shared/storage.js";
import { newId } from "../shared/table.js";
import { t } from "../shared/words.js";
import { rulingName } from "./names.js";
import { fill, notice } from "./parts.js";
import { Failure, send } from "./server.js";
import { session } from "./session.js";

/** @typedef {{ type: string, reason: string } & Record<string, unknown>} Order */
/** @typedef {{ command: Order & { id: string }, at: number }} Unanswered */

const TABLE_REFUSED = 409;
const TABLE_SILENT = 504;
// A table knows a repeat for two shoes, and none is dealt as fast as this.
const REPEATABLE_MS = 20 * 60_000;

export class Orders {
  /** Tells how the last one ended. */
  outcome = el(".order-outcome");
  /** For the forms, which are locked until the last one's fate is known. */
  controls = el("fieldset.stack");
  #key;

  /**
   * @param {string} table
   * @param {() => Wire.Status | null} status For its currency.
   * @param {() => unknown} done
   */
  constructor(table, status, done) {
    this.table = table;
    this.status = status;
    this.done = done;
    this.#key = `unanswered/${table}/${session.member.name}`;
    const left = /** @type {Unanswered | null} */ (recall(this.#key));
    if (left) this.#showDoubt(left);
  }

  /** @param {Order} order */
  give(order) {
    this.#send({ command: { ...order, id: newId() }, at: Date.now() }, false);
  }

  /**
   * @param {Unanswered} sent
   * @param {boolean} isRepeat
   */
  async #send(sent, isRepeat) {
    remember(this.#key, sent);
    this.controls.disabled = true;
    fill(this.outcome, notice("caution", t("Waiting for the table…")));
    try {
      await send(`/api/tables/${this.table}/command`, sent.command);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const text = error.refusal ? sayRefusal(error.refusal, this.status()) : error.message;
      // The office's own refusal of a repeat says nothing of the first try.
      const neverSent = !isRepeat && error.refusal && error.status !== TABLE_SILENT;
      if (neverSent || error.status === TABLE_REFUSED) this.#settle(notice("bad", text));
      else this.#showDoubt(sent, text);
      return;
    }
    this.#settle(notice("good", t("Done: {ruling}", { ruling: rulingName(sent.command.type) })));
    for (const form of this.controls.querySelectorAll("form")) form.reset();
    this.done();
  }

  /** @param {Dom.Child} outcome */
  #settle(outcome) {
    forget((key) => key === this.#key);
    this.controls.disabled = false;
    fill(this.outcome, outcome);
  }

  /**
   * @param {Unanswered} sent
   * @param {string} [cause]
   */
  #showDoubt(sent, cause) {
    const mayRepeat = () => Date.now() - sent.at < REPEATABLE_MS;
    const repeat = () => (mayRepeat() ? this.#send(sent, true) : this.#showDoubt(sent));
    const ruling = rulingName(sent.command.type);
    this.controls.disabled = true;
    fill(
      this.outcome,
      notice(
        "bad",
        el("b", t("This may or may not have been done: {ruling}", { ruling })),
        el(
          "p",
          cause,
          " ",
          mayRepeat() && t("It is safe to send it again, as the table does it only once."),
        ),
        el(
          ".tools",
          mayRepeat() &&
            el("button.primary", { type: "button", click: repeat }, t("Send it again")),
          el(
            "button",
            { type: "button", click: () => this.#settle(null) },
            t("I have checked the table"),
          ),
        ),
      ),
    );
  }
}
