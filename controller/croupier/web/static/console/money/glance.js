// The seats' money on the main screen: the totals, what needs the staff, and each seat if they fit.

import { el, paint } from "../../shared/dom.js";
import { button } from "../../shared/keys.js";
import { isFrenchGame, number, t } from "../../shared/words.js";
import { accounts, isOverdrawn, live, sum } from "./accounts.js";
import { serveSeat } from "./seat.js";

const SEATS_IN_A_ROW = 8;
// Its felt also has the bank, so a second row would cost the cards too much.
const SEATS_IN_A_FRENCH_ROW = 10;
const ROWS_MAX = 2;

export class Glance {
  node = el("section.glance", { hidden: true });

  show() {
    const { seats } = accounts.now;
    const rows = Math.ceil(
      seats.length / (isFrenchGame() ? SEATS_IN_A_FRENCH_ROW : SEATS_IN_A_ROW),
    );
    const names = rows > ROWS_MAX ? [] : seats.map(({ seat }) => seat);
    this.node.hidden = !accounts.inUse;
    if (this.node.hidden) return;
    this.node.style.setProperty("--in-a-row", String(Math.ceil(seats.length / rows)));
    paint(this.node, names, () => [totals(), names.length > 0 && el(".tiles", names.map(tile))]);
  }
}

/** Its flags stay for as long as their cause, as an alert goes once it is acknowledged. */
export function totals() {
  const read = () => {
    const { source, seats, credit, staked, items, unanswered } = accounts.now;
    return {
      credit: source === "cashier" || credit !== 0 ? credit : null,
      staked,
      unanswered: source === "wallet" ? unanswered : null,
      listed: items.length,
      unreconciled: accounts.unreconciled.length,
      overdrawn: seats.filter(isOverdrawn).length,
    };
  };
  /** @type {(name: string, caption: string, value: string) => Dom.Child} */
  const total = (name, caption, value) =>
    el("span", { "data-total": name }, el("span.caption", caption), " ", el("b", value));
  /** @type {(name: string, caption: string, count: number) => Dom.Child} */
  const flag = (name, caption, count) =>
    count > 0 && el("span.flag", { "data-total": name }, caption, " ", el("b", number(count)));
  return live(".totals", read, ({ credit, staked, unanswered, ...counts }) => [
    credit !== null && total("credit", t("Credit"), sum(credit)),
    total("staked", t("Stakes"), sum(staked)),
    unanswered !== null && total("unanswered", t("Unanswered calls"), number(unanswered)),
    flag("listed", t("Staff's list"), counts.listed),
    flag("unreconciled", t("To reconcile"), counts.unreconciled),
    flag("overdrawn", t("Overdrawn"), counts.overdrawn),
  ]);
}

/** @param {string} seat */
function tile(seat) {
  /** @param {Wire.SeatAccount} account */
  const build = (account) => [
    fitted(account.lock ? "span.flag" : "span", account.lock ? `✕ ${seat}` : seat),
    fitted("b", sum(account.available), { "data-overdrawn": isOverdrawn(account) }),
    fitted("small", account.staked > 0 ? sum(account.staked) : ""),
  ];
  const options = { press: () => serveSeat(seat), harmless: true, "data-account": seat };
  return button(
    ".tile",
    options,
    live("span", () => accounts.seat(seat), build),
  );
}

/**
 * Text that shrinks to fit its tile, as an amount must never be cut.
 * @param {string} selector
 * @param {string} text
 * @param {Dom.Attributes} [marks]
 */
function fitted(selector, text, marks = {}) {
  const node = el(selector, marks, text);
  node.style.setProperty("--length", String(text.length || 1));
  return node;
}
