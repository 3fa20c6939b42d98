// The list from which the croupier picks a seat.

import { choose } from "../shared/dialog.js";
import { el } from "../shared/dom.js";

// Two pages of keys.
const NUMBER_MAX = 20;

/**
 * Everybody is listed, so that a seat has the same key in every list.
 * @param {Wire.BankView} bank
 * @param {{ title: string, note?: string, may: (seat: string) => unknown }} question
 */
export function pickSeat(bank, { title, note, may }) {
  const seats = [...byNumber(bank.seats), ...bank.standing];
  const items = seats.map((seat) => ({
    text: seat ?? "–",
    value: seat,
    enabled: () => Boolean(seat && may(seat)),
  }));
  return choose({
    title,
    items,
    kind: ".seat-list",
    before: () => note && el("p.note", note),
    alive: () => items.some(({ enabled }) => enabled()),
  });
}

/**
 * Where each name ends in its own number, that is its key, even at a table with no seat 4.
 * @param {string[]} seats
 * @returns {(string | undefined)[]}
 */
export function byNumber(seats) {
  const numbered = new Map(seats.map((seat) => [numberOf(seat), seat]));
  const last = Math.max(0, ...numbered.keys());
  if (numbered.size < seats.length || numbered.has(0) || last > NUMBER_MAX) return seats;
  return Array.from({ length: last }, (_, index) => numbered.get(index + 1));
}

/** The number that its name ends in, or 0. @param {string} seat */
export function numberOf(seat) {
  return Number(/\d+$/.exec(seat));
}
