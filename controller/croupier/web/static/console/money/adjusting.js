// A supervisor's rulings on a seat's credit: an adjustment, and reconciling after a restore.

import { askAmount } from "../../shared/amount.js";
import { choose } from "../../shared/dialog.js";
import { el } from "../../shared/dom.js";
import { sayRefusal } from "../../shared/messages.js";
import { money } from "../../shared/money.js";
import { t } from "../../shared/words.js";
import { table } from "../context.js";
import { rule } from "../ruling.js";
import { accounts, sum } from "./accounts.js";
import { causeText } from "./items.js";
import { facts } from "./views.js";

/** @param {string} seat */
export async function adjust(seat) {
  const { status } = table;
  const alive = () => accounts.may(seat, "adjust_credit");
  const title = `${t("Adjust the credit")} · ${seat}`;
  /** @type {{ text: string, sign: 1 | -1, against: "cage" | "house" }[]} */
  const ways = [
    { text: t("Add, to mend a buy-in or a cash-out"), sign: 1, against: "cage" },
    { text: t("Take, to mend a buy-in or a cash-out"), sign: -1, against: "cage" },
    { text: t("Add, at the house's cost"), sign: 1, against: "house" },
    { text: t("Take, for the house"), sign: -1, against: "house" },
  ];
  const items = ways.map((value) => ({ text: value.text, value }));
  const way = await choose({ title, items, alive });
  /** @param {number} size */
  const tooMuch = (size) => {
    const limit = Math.max(accounts.seat(seat)?.available ?? 0, 0);
    const refusal = { code: "insufficient-funds", message: "", args: { case: "seat", limit } };
    return size > limit ? sayRefusal(refusal, status) : undefined;
  };
  const question = {
    title,
    least: 1,
    object: way?.sign === -1 ? tooMuch : undefined,
    status,
    alive,
  };
  const size = way && (await askAmount({ ...question, note: way.text }));
  if (!size) return false;
  const amount = way.sign * size;
  const change = money(amount, status, { signed: true });
  const preview = facts([
    [t("Credit"), sum(accounts.seat(seat)?.available ?? null)],
    [way.text, el("b", change)],
  ]);
  const reasons = [t("Dealer error"), t("Equipment fault"), t("Dispute"), t("Goodwill")];
  const ruling = { type: /** @type {const} */ ("adjust_credit"), seat, amount };
  await rule({ ...ruling, against: way.against }, `${title} · ${change}`, {
    alive,
    preview,
    reasons,
  });
  return false;
}

/** @param {string} seat */
export async function reconcile(seat) {
  const alive = () => accounts.may(seat, "reconcile");
  const title = `${t("Reconcile")} · ${seat}`;
  const unsettled = accounts.now.items.filter((item) => item.seat === seat && item.with_credit);
  /** @param {number | null} credit */
  const record = (credit = null) => [
    facts([
      [t("Credit on record"), sum(accounts.seat(seat)?.available ?? null)],
      ...unsettled.map(
        (item) => /** @type {[string, string]} */ ([causeText(item), sum(item.amount)]),
      ),
      [t("True credit"), credit !== null && el("b", sum(credit))],
    ]),
  ];
  const items = [
    { text: t("Give its true credit"), value: "figure" },
    { text: t("Unlock it as it stands"), value: "stands" },
  ];
  const note = t(
    "The true credit also answers what was unsettled, which otherwise stays on the staff's list.",
  );
  const before = () => [record(), unsettled.length > 0 && el("p.note", note)];
  const way =
    accounts.now.source === "cashier" ? await choose({ title, items, before, alive }) : "stands";
  if (!way) return false;
  const question = { title, note: t("True credit"), least: 0, status: table.status, alive };
  const credit = way === "figure" ? await askAmount(question) : undefined;
  if (credit === null) return false;
  const named = credit === undefined ? title : `${title} · ${sum(credit)}`;
  const options = { alive, preview: record(credit), reasons: reconcilingReasons() };
  await rule({ type: "reconcile", seat, credit }, named, options);
  return false;
}

export async function reconcileTheRest() {
  const warning = t("Each keeps the credit on record, and its items stay on the staff's list.");
  const preview = [
    facts([[t("Seats to reconcile"), el("b", accounts.unreconciled.length)]]),
    el("p.warning", warning),
  ];
  const alive = () => table.online && accounts.unreconciled.length > 0;
  const options = { alive, preview, reasons: reconcilingReasons() };
  await rule({ type: "reconcile" }, t("Reconcile all the rest"), options);
  return false;
}

function reconcilingReasons() {
  return [
    accounts.now.source === "wallet"
      ? t("Checked with the wallet")
      : t("Checked with the receipts"),
    t("No play since the backup"),
    t("On the advice of surveillance"),
  ];
}
