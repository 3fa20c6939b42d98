// Receipts, on the screen and on paper.

import { ask } from "../../shared/dialog.js";
import { el } from "../../shared/dom.js";
import { button } from "../../shared/keys.js";
import { language, t } from "../../shared/words.js";
import { table } from "../context.js";
import { accounts, sum } from "./accounts.js";
import { browse, facts } from "./views.js";

/**
 * @param {Wire.ReplyBuyIn | Wire.ReplyCashOut} reply
 * @returns {Wire.Receipt}
 */
export function receiptIn(reply) {
  return { ...reply, number: reply.receipt };
}

/** @param {Wire.Receipt} receipt */
export function showReceipt(receipt, { copy = false } = {}) {
  /** @param {import("../../shared/dialog.js").Answer<never>} answer */
  const body = (answer) => [
    paper(receipt, copy),
    el(
      "footer",
      button("", { keys: "*", press: () => print() }, t("Print")),
      button(".primary", { keys: "Enter", press: () => answer(null) }, t("OK")),
    ),
  ];
  return ask({ title: t("Receipt"), kind: ".narrow", body });
}

export function browseReceipts() {
  const { receipts } = accounts.now;
  /** @param {number} index */
  const row = (index) => {
    const { number, kind, seat, amount, at } = receipts[index];
    return el(
      "span.line",
      el("span", el("span", `${kindText(kind)} · ${seat}`), el("small", numbered(number))),
      el("span", el("b", sum(amount)), el("small", when(at, { timeStyle: "medium" }))),
    );
  };
  return browse({
    title: t("Receipts"),
    names: () => [...receipts.keys()],
    row,
    open: (index) => showReceipt(receipts[index], { copy: true }),
    empty: t("The list is empty."),
  });
}

/**
 * A copy says so, lest it be paid a second time.
 * @param {Wire.Receipt} receipt
 * @param {boolean} copy
 */
function paper({ number, journal, kind, seat, dealer, at, amount, commission, owes }, copy) {
  return el(
    "article.receipt",
    table.status.simulated && el("p.stamp", t("Simulation · not a live game")),
    copy && el("p.stamp", t("Copy")),
    el("h3", `${kindText(kind)} · ${numbered(number)}`),
    el("output", sum(amount)),
    facts([
      [t("Commission taken"), commission !== 0 && sum(commission)],
      [t("Still owed"), owes > 0 && sum(owes)],
      [t("Table"), table.state.table],
      [t("Seat"), seat],
      [t("Dealer"), dealer ?? t("Nobody")],
      [t("Time"), when(at, { dateStyle: "medium", timeStyle: "long" })],
      [t("Journal"), el("code", journal)],
    ]),
  );
}

/** @param {Wire.Receipt["kind"]} kind */
function kindText(kind) {
  return kind === "buy-in" ? t("Buy-in") : t("Cash-out");
}

/** @param {number} number */
function numbered(number) {
  return t("No. {number}", { number: String(number) });
}

/**
 * @param {string} at
 * @param {Intl.DateTimeFormatOptions} style
 */
function when(at, style) {
  return new Date(at).toLocaleString(language(), { hourCycle: "h23", ...style });
}
