// At a French table with chips: what the table says that the croupier must take, pay or hand back.

import { el, paint } from "../shared/dom.js";
import { shrinkToFit } from "../shared/fit.js";
import { money } from "../shared/money.js";
import { seatLabel, t } from "../shared/words.js";

/** @typedef {import("../shared/money.js").Currency} Currency */

/** @type {Record<Wire.Due["action"], () => string>} */
const ACTIONS = {
  take: () => t("Take"),
  pay: () => t("Pay"),
  cagnotte: () => t("Cagnotte"),
  "hand-back": () => t("Hand back"),
};

export class Dues {
  node = el(".dues", { role: "status" });

  constructor() {
    addEventListener("resize", () => this.#fit());
  }

  /**
   * The latest batch leads. Those before it stay apart, as only the croupier knows if they are done.
   * @param {Wire.State} state
   * @param {Wire.Status} status
   */
  show(state, status) {
    const dues = state.dues.filter(({ alert }) => alert === null); // an alert tells of its own
    paint(this.node, [dues, status.currency], () => {
      const numbers = [...new Set(dues.map(({ batch }) => batch))].reverse();
      const [latest = [], ...earlier] = numbers.map((n) => dues.filter(({ batch }) => batch === n));
      return [
        correctionNote(latest),
        duesList(latest, status),
        earlier.length > 0 && el(".dues-note", t("Earlier, unless already done")),
        earlier.map((batch) => el(".earlier-dues", rows(".earlier-duty", batch, status))),
      ];
    });
    this.#fit();
  }

  /** A keypad cannot scroll. */
  #fit() {
    if (!this.node.hasChildNodes()) return;
    shrinkToFit(this.node, ({ scrollHeight, clientHeight }) => scrollHeight > clientHeight + 1);
  }
}

/**
 * A row for each action among these dues.
 * @param {readonly Wire.Due[]} dues
 * @param {Currency} status
 */
export function duesList(dues, status) {
  return rows(".duty", dues, status);
}

/**
 * @param {string} selector
 * @param {readonly Wire.Due[]} dues
 * @param {Currency} status
 */
function rows(selector, dues, status) {
  /** @param {Wire.Due} due */
  const one = ({ seat, amount }) =>
    el(".due", seat !== null && el("span", seatLabel(seat)), el("b", money(amount, status)));
  return Object.entries(ACTIONS).flatMap(([action, text]) => {
    const amounts = dues.filter((due) => due.action === action).map(one);
    const row = [el(".caption", text()), el(".amounts", amounts)];
    return amounts.length > 0 ? el(selector, { "data-due": action }, row) : [];
  });
}

/** @param {Wire.Due[]} dues */
function correctionNote(dues) {
  const coup = dues.find(({ cause }) => cause === "correction")?.number;
  return (
    typeof coup === "number" &&
    el(".dues-note", t("Coup {coup} has changed. This is the difference.", { coup }))
  );
}
