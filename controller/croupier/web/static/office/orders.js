// Sends a manager's command to a table. One that had no answer is remembered, also over a reload,
// and is repeated under its own id, so that a fill is never counted twice.

import { el } from "../shared/dom.js";
import { sayRefusal } from "../shared/messages.js";
import { forget, recall, remember } from "../shared/storage.js";
import { newId } from "../shared/table.js";
import { t } from "../shared/words.js";
import { rulingName } from "./names.js";
import { fill, notice } from "./parts.js";
import { address, Failure, send } from "./server.js";
import { session } from "./session.js";

/** @typedef {{ type: string, reason: string } & Record<string, unknown>} Order */
/** @typedef {{ command: Order & { id: string }, givenIn: { journal: string, shoe: number } }} Unanswered */

const TABLE_REFUSED = 409;
const TABLE_WOULD_FORGET = 412;
const TABLE_UNCLEAR = [502, 504];

export class Orders {
  /** Tells how the last one ended. */
  outcome = el(".order-outcome");
  /** For the forms, which are locked until the last one's fate is known. */
  controls = el("fieldset.stack");
  #key;
  /** @type {HTMLFormElement | undefined} */
  #form;

  /**
   * @param {string} table
   * @param {() => import("./pages/table.js").Known | undefined} known
   * @param {() => unknown} done
   */
  constructor(table, known, done) {
    this.table = table;
    this.known = known;
    this.done = done;
    this.#key = `unanswered/${table}/${session.member.name}`;
    const left = /** @type {Unanswered | null} */ (recall(this.#key));
    if (left) this.#showDoubt(left);
  }

  /**
   * @param {Order} order
   * @param {HTMLFormElement} form It is emptied once the order is done.
   */
  give(order, form) {
    const { journal = "", shoe } = this.known()?.state ?? {};
    this.#form = form;
    this.#send(
      { command: { ...order, id: newId() }, givenIn: { journal, shoe: shoe ?? 0 } },
      false,
    );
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
      await send(address(`/api/tables/${this.table}/command`, sent.givenIn), sent.command);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const { refusal, status = 0 } = error;
      const text = refusal ? sayRefusal(refusal, this.known()?.status) : error.message;
      // The office's own refusal of a repeat says nothing of the first try.
      const neverSent = !isRepeat && refusal && !TABLE_UNCLEAR.includes(status);
      if (neverSent || status === TABLE_REFUSED) this.#settle(notice("bad", text));
      else this.#showDoubt(sent, text, status !== TABLE_WOULD_FORGET);
      return;
    }
    this.#settle(notice("good", t("Done: {ruling}", { ruling: rulingName(sent.command.type) })));
    this.#form?.reset();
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
  #showDoubt(sent, cause, mayRepeat = true) {
    const repeat = () => this.#send(sent, true);
    const ruling = rulingName(sent.command.type);
    this.controls.disabled = true;
    fill(
      this.outcome,
      notice(
        "bad",
        el("b", t("This may or may not have been done: {ruling}", { ruling })),
        [" · ", el("q", sent.command.reason)],
        el(
          "p",
          cause,
          " ",
          mayRepeat && t("It is safe to send it again, as the table does it only once."),
        ),
        el(
          ".tools",
          mayRepeat && el("button.primary", { type: "button", click: repeat }, t("Send it again")),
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
