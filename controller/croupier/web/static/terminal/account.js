// What the table says of this seat: its figures, whether it may bet, and what has changed unasked.

import { el, paint } from "../shared/dom.js";
import { noticeOnShow } from "../shared/limits.js";
import { sayRefusal } from "../shared/messages.js";
import { amountFigure, money } from "../shared/money.js";
import { t } from "../shared/words.js";
import { bankPlayed, ruled, stillUnanswered, transferred, unpaid } from "./wording.js";

/** @typedef {import("../shared/table.js").Table} Table */
/** @typedef {import("./seat.js").Seat} Seat */
/** @typedef {import("./messages.js").Wording} Wording */

const UNASKED = ["adjusted", "reconciled", "commission", "correction", "adjustment"];

export class Figures {
  node = el(".figures");

  /**
   * @param {Table} table
   * @param {Wire.ReplyStatement | null} statement
   */
  show({ board, status }, statement) {
    const { available = null, staked = null, commission_owed: owed } = statement ?? {};
    const last = statement && lastPlayed(statement);
    const hasCredit = board.money !== null || available !== null;
    /** @param {number | null} amount */
    const text = (amount, signed = false) =>
      amount === null ? "–" : money(amount, status, { signed });
    this.node.classList.toggle("overdrawn", available !== null && available < 0);
    paint(this.node, [hasCredit, available, staked, owed, last?.net, status.currency], () => [
      hasCredit && amountFigure(t("Credit"), text(available), "credit"),
      amountFigure(t("Your bets"), text(staked), "staked"),
      last && amountFigure(t("Last coup"), text(last.net, true), "last"),
      owed ? amountFigure(t("Commission owed"), text(owed), "commission") : null,
    ]);
  }
}

/**
 * The latest revision of the latest coup. A correction may have put an older one first.
 * @param {Wire.ReplyStatement} statement
 */
export function lastPlayed({ coups }) {
  const latest = Math.max(...coups.map(({ coup }) => coup));
  return coups.find(({ coup }) => coup === latest);
}

/**
 * Why the seat cannot stake anything, if it cannot.
 * @param {Table} table
 * @param {Seat} seat
 * @returns {Wording | null}
 */
export function whyBarred({ state, board, status }, { statement }) {
  /**
   * @param {string} code
   * @param {string} which
   */
  const refusal = (code, which) => ({
    title: sayRefusal({ code, message: code, args: { case: which } }),
  });
  if (state.closed) return refusal("betting-closed", "table");
  if (board.betting === "chips") return refusal("forbidden", "chips");
  if (!board.money && !status.simulated) return refusal("not-offered", "no-money");
  if (statement?.lock) return refusal("seat-locked", statement.lock);
  if (board.money === "cashier" && statement?.available && statement.available < 0) {
    const amount = money(-statement.available, status);
    return {
      title: t("This seat is overdrawn by {amount}.", { amount }),
      lines: [t("Buy in with the dealer to play.")],
    };
  }
  return null;
}

/**
 * All that the player should know for as long as it lasts.
 * @param {Table} table
 * @param {Seat} seat
 * @returns {Wording[]}
 */
export function conditions(table, seat) {
  const { ready, sent, statement } = seat;
  const notice = noticeOnShow(table);
  const found = [
    sent?.interrupted && stillUnanswered(table, sent),
    ready === false && !sent?.interrupted && { title: t("No answer from the table.") },
    whyBarred(table, seat) ?? (statement && caution(table, statement)),
    statement && unpaid(table, { ...statement, sending: seat.overdue }),
    notice && { title: notice.title, lines: [notice.text] },
  ];
  return found.flatMap((wording) => wording || []);
}

/**
 * @param {Table} table
 * @param {Wire.ReplyStatement} statement
 * @returns {Wording | null}
 */
function caution({ board, status }, { available, staked, banked }) {
  if (board.money === "cashier" && available === 0 && staked === 0 && banked === 0) {
    return { title: t("This seat has no credit."), lines: [t("Buy in with the dealer to play.")] };
  }
  if (board.money !== "wallet") return null;
  const lines = [t("You can try to bet, but it may be refused.")];
  if (!["ok", "starting", undefined].includes(status.devices.wallet?.state)) {
    return { title: t("The casino's wallet is not answering."), lines };
  }
  return available === null ? { title: t("Your balance is not known yet."), lines } : null;
}

/**
 * Tells of voids, corrections, the staff's doings and the seat's bank. On a page that has just
 * loaded, those are the ones since the seat's last ordinary result.
 * @param {Table} table
 * @param {Seat} seat
 * @param {import("./messages.js").Messages} messages
 * @param {Wire.ReplyStatement} now
 * @param {Wire.ReplyStatement | null} before
 */
export function announce(table, seat, messages, now, before) {
  /** @param {Wire.CoupLine} line */
  const isRuled = ({ status, revision }) => status !== "final" || revision > 1;
  const since = before ? 0 : (now.coups.find((line) => !isRuled(line))?.client_seq ?? 0);
  const known = new Set([...(before?.coups ?? []), ...(before?.transfers ?? [])].map(keyOf));
  /** @param {Wire.CoupLine | Wire.TransferLine} line */
  const isUntold = (line) => line.client_seq >= since && !known.has(keyOf(line));
  for (const line of now.transfers.filter(isUntold).reverse()) {
    if (UNASKED.includes(line.cause)) messages.add("info", () => transferred(table, line));
  }
  for (const line of now.coups.filter(isUntold).reverse()) {
    // A wallet pays later, and only then does the line have the credit.
    const latest = () => seat.statement?.coups.find(({ coup }) => coup === line.coup) ?? line;
    const holds = () => latest().revision === line.revision;
    if (isRuled(line)) {
      messages.add("info", () => ruled(table, latest()), { key: keyOf(line), holds });
    } else if (line.cagnotte !== null) {
      messages.add("info", () => bankPlayed(table, line), { key: "bank", holds });
    }
  }
}

/** @param {Wire.CoupLine | Wire.TransferLine} line */
function keyOf(line) {
  return "coup" in line ? `${line.coup}/${line.revision}` : JSON.stringify(line);
}
