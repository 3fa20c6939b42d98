// A French game's bank: who holds it, what each seat has staked or bid, and whose turn it is.

import { el, paint } from "./dom.js";
import { figure } from "./frame.js";
import { money } from "./money.js";
import { t } from "./words.js";

const SIDES = ["right", "left"];
const SEATS_IN_A_ROW = 8;

export function isCall(wager) {
  return wager.startsWith("banco");
}

export function coveredOf(stake) {
  return Object.values(stake.covered).reduce((sum, part) => sum + part, 0);
}

/** The bank covers the stakes when betting closes or, under a hold, when play goes on. */
export function hasCovered(bank) {
  return bank.stakes.some(coveredOf);
}

/** The names of the wagers that this seat may make against this bank. */
export function wagersOf(seat, bank, wagers) {
  if (seat === bank.holder) return [];
  const place = bank.seats.indexOf(seat);
  const farSide = place >= 0 && SIDES[(place + 1) % 2];
  return Object.keys(wagers).filter(
    (name) =>
      name.replace("banco-", "") !== farSide &&
      (name !== "banco-suivi" || seat === bank.suivi) &&
      !(isCall(name) && bank.barred.includes(seat)),
  );
}

/** What the table is waiting for, if that is a player. */
export function turnText({ prompt }) {
  if (prompt.code === "auction") return t("The bank is at auction");
  if (prompt.code === "offer-bank")
    return t("The bank is offered to {seat}", { seat: prompt.seat });
  return prompt.seat && t("{seat} to speak", { seat: prompt.seat });
}

export class BankPanel {
  node = el("section.bank.panel", { hidden: true });

  /** `own` is the seat whose screen this is. */
  show(state, status, own = null) {
    const { bank, prompt } = state;
    this.node.hidden = !bank;
    if (!bank) return;
    const staking = new Set(bank.stakes.map(({ seat }) => seat));
    const seats = [...bank.seats, ...bank.standing.filter((seat) => staking.has(seat))];
    this.node.classList.toggle("crowded", seats.length > SEATS_IN_A_ROW);
    this.node.classList.toggle("bare", staking.size === 0 && Object.keys(bank.bids).length === 0);
    this.node.style.setProperty("--seats", seats.length);
    const rows = Math.ceil(seats.length / SEATS_IN_A_ROW);
    this.node.style.setProperty("--seats-in-a-row", Math.ceil(seats.length / rows));
    const tile = (seat) =>
      el(
        ".seat",
        {
          "data-seat": seat,
          "data-banker": seat === bank.holder,
          "data-own": seat === own,
          "aria-current": seat === prompt.seat && "true",
        },
        el(".name", seat),
        holding(seat, bank, status),
      );
    paint(this.node, [bank, prompt.seat, own, status.currency], () => [
      purse(bank, status),
      el(".seats", seats.map(tile)),
      figure(t("Cagnotte"), money(bank.cagnotte, status), "cagnotte"),
    ]);
  }
}

function purse(bank, status) {
  if (bank.holder)
    return figure(`${t("Bank")} · ${bank.holder}`, money(bank.amount, status), "bank");
  const bids = Object.values(bank.bids);
  if (bids.length > 0) return figure(t("Highest bid"), money(Math.max(...bids), status), "bank");
  if (bank.asking) return figure(t("Bank on offer"), money(bank.asking, status), "bank");
  return figure(t("Minimum bank"), money(bank.minimum, status), "bank");
}

/** Once the bank has covered the stakes, only what it took counts. */
function holding(seat, bank, status) {
  if (seat === bank.holder) return el("b", t("Bank"));
  if (Object.hasOwn(bank.bids, seat)) return el("b", money(bank.bids[seat], status));
  const made = bank.stakes.filter((stake) => stake.seat === seat);
  if (made.length === 0) return el("b.idle", "–");
  const closed = hasCovered(bank);
  const taken = closed ? made.filter(coveredOf) : made;
  const shown = taken.length > 0 ? taken : made;
  const amounts = shown.map((stake) => coveredOf(stake) || stake.stake);
  const total = amounts.reduce((sum, amount) => sum + amount);
  const called = shown.some(({ wager }) => isCall(wager));
  const on = (side) =>
    shown.some(({ wager, covered }) =>
      closed ? side in covered : wager.endsWith(side) || wager.endsWith("a-cheval"),
    );
  return el(
    taken.length > 0 ? "b" : "s",
    { "data-call": called, "data-left": on("left"), "data-right": on("right") },
    called && !(closed && total < bank.amount) ? t("Banco") : money(total, status),
  );
}
