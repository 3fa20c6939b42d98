// A French game's bank: who holds it, what each seat has staked or bid, and whose turn it is.

import { el, paint } from "./dom.js";
import { amountFigure, fitted, money } from "./money.js";
import { seatLabel, t } from "./words.js";

const SEATS_IN_A_ROW = 8;

/** What the table is waiting for, if that is a player. @param {Pick<Wire.State, "prompt">} state */
export function turnText({ prompt: { code, seat } }) {
  if (code === "auction") return t("The bank is at auction");
  if (!seat) return null;
  return code === "offer-bank"
    ? t("The bank is offered to {seat}", { seat })
    : t("{seat} to speak", { seat });
}

export class BankPanel {
  node = el("section.bank.panel", { hidden: true });

  /**
   * @param {Wire.State} state
   * @param {Wire.Status} status
   * @param {string | null} [own] The seat whose screen this is.
   */
  show(state, status, own = null) {
    const { bank, prompt } = state;
    this.node.hidden = !bank;
    if (!bank) return;
    const staking = new Set(bank.stakes.map(({ seat }) => seat));
    const seats = [...bank.seats, ...bank.standing.filter((seat) => staking.has(seat))];
    this.node.classList.toggle("crowded", seats.length > SEATS_IN_A_ROW);
    this.node.classList.toggle("bare", staking.size === 0 && Object.keys(bank.bids).length === 0);
    this.node.style.setProperty("--seats", String(seats.length));
    const rows = Math.ceil(seats.length / SEATS_IN_A_ROW);
    this.node.style.setProperty("--seats-in-a-row", String(Math.ceil(seats.length / rows)));
    /** @param {string} seat */
    const tile = (seat) =>
      el(
        ".seat",
        {
          "data-seat": seat,
          "data-banker": seat === bank.holder,
          "data-own": seat === own,
          "aria-current": seat === prompt.seat && "true",
        },
        holding(seat, bank, status),
      );
    paint(this.node, [bank, prompt.seat, own, status.currency], () => [
      purse(bank, status),
      el(".seats", seats.map(tile)),
      amountFigure(t("Cagnotte"), money(bank.cagnotte, status), "cagnotte"),
    ]);
  }
}

/**
 * @param {Wire.BankView} bank
 * @param {Wire.Status} status
 */
function purse({ holder, amount, highest_bid, asking, minimum }, status) {
  if (holder)
    return amountFigure(`${t("Bank")} · ${seatLabel(holder)}`, money(amount, status), "bank");
  if (highest_bid) return amountFigure(t("Highest bid"), money(highest_bid, status), "bank");
  if (asking) return amountFigure(t("Bank on offer"), money(asking, status), "bank");
  return amountFigure(t("Minimum bank"), money(minimum, status), "bank");
}

/**
 * The seat's name, and what it has up.
 * @param {string} seat
 * @param {Wire.BankView} bank
 * @param {Wire.Status} status
 */
function holding(seat, bank, status) {
  const { staked, refused, banco, sides } = bank.places[seat];
  const amount = Object.hasOwn(bank.bids, seat) ? bank.bids[seat] : staked;
  if (seat === bank.holder) return [el(".name", seat), fitted("b", {}, t("Bank"))];
  if (amount === 0) return [el(".name", seat), el("b.idle", "–")];
  const marks = {
    "data-call": banco,
    "data-left": sides.includes("left"),
    "data-right": sides.includes("right"),
  };
  return [
    el(".name", seatLabel(seat)),
    fitted(refused ? "s" : "b", marks, banco ? t("Banco") : money(amount, status)),
  ];
}
