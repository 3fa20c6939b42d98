// The staff's list: money that only a supervisor can settle.

import { choices } from "../../shared/dialog.js";
import { el } from "../../shared/dom.js";
import { t } from "../../shared/words.js";
import { table } from "../context.js";
import { rule } from "../ruling.js";
import { accounts, live, sum } from "./accounts.js";
import { browse, facts, visit } from "./views.js";

/** @typedef {Wire.ItemView["outcomes"][number]} Outcome */

/** @type {Record<Wire.ItemView["cause"], () => string>} */
const CAUSES = {
  "closed-account": () => t("A correction after the player cashed out"),
  overdrawn: () => t("Owed on cashing out"),
  "credit-refused": () => t("A payment that the wallet refused"),
  "rollback-refused": () => t("A refund that the wallet refused"),
  "no-wallet": () => t("Unanswered when the wallet was taken off"),
  "undecided-debit": () => t("A debit undecided at the restore"),
  "unsettled-bets": () => t("Bets unsettled at the restore"),
  "unsettled-bank": () => t("A bank unsettled at the restore"),
  "unsettled-commission": () => t("Commission unsettled at the restore"),
};
/** @type {Record<Outcome, (item: Wire.ItemView) => string>} */
const OUTCOMES = {
  retry: () => t("Send it to the wallet again"),
  paid: ({ amount }) => (amount < 0 ? t("Collected by hand") : t("Paid by hand")),
  dropped: () => t("Nothing is due, or written off"),
};

/** @param {Wire.ItemView} item */
export function causeText({ cause }) {
  return CAUSES[cause]();
}

export function browseItems() {
  /** @param {Wire.ItemView} item */
  const line = (item) => [
    el("span", el("span", item.seat), el("small", causeText(item))),
    el("span", el("b", sum(Math.abs(item.amount))), el("small", direction(item))),
  ];
  return browse({
    title: t("Staff's list"),
    names: () => accounts.now.items.map(({ id }) => id),
    row: (id) => live("span.line", () => itemOf(id), line),
    open: review,
    empty: t("The list is empty."),
  });
}

/** @param {number} id */
function itemOf(id) {
  return accounts.now.items.find((item) => item.id === id);
}

/** @param {Wire.ItemView} item */
function direction({ amount }) {
  return amount < 0 ? t("Due from the player") : t("Due to the player");
}

/** @param {number} id */
function review(id) {
  /** @param {import("./views.js").Answer} answer */
  const body = (answer) => {
    const item = itemOf(id);
    if (!item) return null;
    const outcomes = item.outcomes.map((outcome) => ({
      text: OUTCOMES[outcome](item),
      value: () => clear(item, outcome),
    }));
    return [
      el("p.note", causeText(item)),
      facts([
        [t("Seat"), item.seat],
        [direction(item), el("b", sum(Math.abs(item.amount)))],
        [t("Coup"), item.number],
        [t("Wallet transaction"), item.transaction && el("code", item.transaction)],
        [t("Its debits"), item.debits.length > 0 && item.debits.map((each) => el("code", each))],
      ]),
      choices(outcomes, answer),
    ];
  };
  const watch = () => itemOf(id);
  return visit({ title: t("Staff's list"), alive: watch, watch, body });
}

/**
 * @param {Wire.ItemView} item
 * @param {Outcome} outcome
 */
async function clear(item, outcome) {
  const { id, seat, amount } = item;
  const title = `${OUTCOMES[outcome](item)} · ${seat} · ${sum(Math.abs(amount))}`;
  const reasons = [
    item.transaction || item.debits.length > 0
      ? t("Checked with the wallet")
      : t("Checked with the receipts"),
    t("The player has left"),
    t("Dispute"),
    t("On the advice of surveillance"),
  ];
  const alive = () => table.online && itemOf(id)?.amount === amount;
  await rule({ type: "clear_item", item: id, outcome, amount }, title, { alive, reasons });
  return false;
}
