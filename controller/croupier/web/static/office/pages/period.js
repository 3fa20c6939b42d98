// A table's period of play: closing and opening it, and the chips that it counts.

import { el, paint } from "../../shared/dom.js";
import { t } from "../../shared/words.js";
import { amount } from "../formats.js";
import { amountInput, orderForm } from "../inputs.js";
import { complaint, facts, field, hint, section } from "../parts.js";
import { get } from "../server.js";
import { isManager } from "../session.js";

/** @typedef {import("./table.js").Known} Known */
/** @typedef {import("../orders.js").Orders} Orders */

/**
 * @param {Known} table
 * @param {Orders} orders
 * @returns {import("./table.js").Panel}
 */
export function periodPanel({ id, status, board }, orders) {
  const hasChips = board.betting === "chips";
  const [counts, forms] = [el("div"), el(".stack")];
  let asking = false;

  // The counts are in no public message, so the table is asked.
  async function count() {
    if (asking) return;
    asking = true;
    try {
      const { period } = await get(`/api/tables/${id}/period`);
      paint(counts, period, () => chips(period, status));
    } catch (error) {
      paint(counts, `${error}`, () => complaint(error));
    }
    asking = false;
  }

  /** @param {Known} latest */
  const update = ({ state: { closed } }) => {
    if (hasChips) count();
    paint(forms, closed, () => [
      hint(closed ? t("The table is closed.") : t("The table is open.")),
      isManager && hasChips && !closed && moving(orders, status),
      isManager && (closed ? opening : closing)(orders, status, hasChips),
    ]);
  };
  const title = hasChips ? `${t("Period of play")} · ${status.currency}` : t("Period of play");
  return { node: section("period", title, counts, forms), update };
}

/**
 * @param {Wire.PeriodView} period
 * @param {Office.Currency} currency
 */
function chips(period, currency) {
  return facts([
    [t("Opening count"), amount(period.opening, currency)],
    period.difference !== 0 && [
      t("Against the last closing count"),
      amount(period.difference, currency, true),
    ],
    [t("Fills"), amount(period.fills, currency)],
    [t("Credits to the cage"), amount(period.credits, currency)],
    period.closed && [t("Closing count"), amount(period.closing, currency)],
    period.closed && [t("Drop"), amount(period.drop, currency)],
    period.closed && [t("Win"), amount(period.win, currency)],
  ]);
}

/**
 * @param {Orders} orders
 * @param {Office.Currency} currency
 */
function moving(orders, currency) {
  const sum = amountInput({ name: "amount", required: true }, currency);
  /** @type {[string, string][]} */
  const buttons = [
    ["chip_fill", t("Record a fill")],
    ["chip_credit", t("Record a credit")],
  ];
  const fields = field(t("Chips from or to the cage"), sum.node);
  return orderForm(orders, { name: "chips", fields, buttons }, () => ({ amount: sum.read() }));
}

/**
 * @param {Orders} orders
 * @param {Office.Currency} currency
 * @param {boolean} hasChips
 */
function closing(orders, currency, hasChips) {
  const [tray, drop] = ["chips", "drop"].map((name) => amountInput({ name }, currency));
  const fields = hasChips && [field(t("Closing count"), tray.node), field(t("Drop"), drop.node)];
  const read = () => ({ chips: tray.read(), drop: drop.read() });
  return orderForm(
    orders,
    { name: "close", fields, buttons: [["close_table", t("Close the table")]] },
    read,
  );
}

/**
 * @param {Orders} orders
 * @param {Office.Currency} currency
 * @param {boolean} hasChips
 */
function opening(orders, currency, hasChips) {
  const tray = amountInput({ name: "chips" }, currency);
  const fields = hasChips && field(t("Opening count"), tray.node);
  const read = () => ({ chips: tray.read() });
  return orderForm(
    orders,
    { name: "open", fields, buttons: [["open_table", t("Open the table")]] },
    read,
  );
}
