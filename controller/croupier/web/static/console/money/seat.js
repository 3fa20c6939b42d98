// One seat: its money, and what the table would let the staff do about it.

import { confirm } from "../../shared/dialog.js";
import { el } from "../../shared/dom.js";
import { button } from "../../shared/keys.js";
import { t } from "../../shared/words.js";
import { act } from "../context.js";
import { holdPresses } from "../presses.js";
import { accounts, isOverdrawn, live, sum } from "./accounts.js";
import { adjust, reconcile } from "./adjusting.js";
import { buyIn, cashOut } from "./cashier.js";
import { facts, visit } from "./views.js";

/** @param {string} seat */
export function serveSeat(seat) {
  const account = () => accounts.seat(seat);
  /** @param {import("./views.js").Answer} answer */
  const body = (answer) => {
    /** @type {(run: (seat: string) => Promise<unknown>) => () => void} */
    const step = (run) => () => answer(() => run(seat));
    /** @type {(type: Wire.SeatAccount["may"][number], keys: string, text: string, press: () => unknown) => Dom.Child} */
    const offer = (type, keys, text, press) =>
      accounts.may(seat, type) && button(".choice", { keys, press, "data-does": type }, text);
    const locked = Boolean(account()?.lock);
    // No digit, as a seat's key comes just before and an amount just after.
    return [
      live("div", account, statement),
      el(
        ".seat-actions",
        offer("buy_in", "+", t("Buy in"), step(buyIn)),
        offer("cash_out", "/", t("Cash out"), step(cashOut)),
        offer("vacate_seat", "/", t("The player has left"), step(vacate)),
        offer("lock_seat", "*", locked ? t("Unlock") : t("Lock"), () => lock(seat, !locked)),
        offer("adjust_credit", ".", t("Adjust the credit"), step(adjust)),
        offer("reconcile", "Enter", t("Reconcile"), step(reconcile)),
      ),
    ];
  };
  const watch = () => [account()?.may, account()?.lock];
  return visit({ title: seat, kind: ".one-seat", alive: account, watch, body });
}

/** @param {Wire.SeatAccount} account */
export function marks(account) {
  return [
    account.lock === "staff" && t("Locked"),
    account.lock === "unreconciled" && t("To reconcile"),
    isOverdrawn(account) && t("Overdrawn"),
  ].map((text) => text && el("span.flag", text));
}

/** @param {Wire.SeatAccount} account */
function statement(account) {
  const { available, staked, banked, commission_owed: owed } = account;
  return facts([
    [t("Credit"), [marks(account), el("b", sum(available))]],
    [t("Stakes"), sum(staked)],
    [t("Bank"), banked > 0 && sum(banked)],
    [t("Commission owed"), owed !== 0 && sum(owed)],
  ]);
}

/**
 * @param {string} seat
 * @param {boolean} locked
 */
async function lock(seat, locked) {
  await act({ type: "lock_seat", seat, locked });
  await holdPresses(accounts.refresh());
}

/** @param {string} seat */
async function vacate(seat) {
  if (!(await confirm(`${seat} · ${t("The player has left")}`))) return;
  await act({ type: "vacate_seat", seat });
  await holdPresses(accounts.refresh());
}
