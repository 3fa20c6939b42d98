// The words for what happens to a player's money. Every figure in them is the table's.

import { sayRefusal } from "../shared/messages.js";
import { money } from "../shared/money.js";
import { wagerTitle } from "../shared/names.js";
import { list, t } from "../shared/words.js";

/** @typedef {import("./messages.js").Wording} Wording */
/** @typedef {import("./seat.js").Sent} Sent */
/** @typedef {import("../shared/table.js").Table} Table */

const TOO_LATE = ["betting-closed", "stale", "out-of-turn"];
/** @type {Record<string, () => string>} */
const CAUSES = {
  "buy-in": () => t("Bought in"),
  adjusted: () => t("Adjusted by the supervisor"),
  reconciled: () => t("Reconciled by the supervisor"),
  retry: () => t("Late payment"),
  commission: () => t("Commission settled"),
  posted: () => t("Bank or bid posted"),
  uncovered: () => t("Unmatched part of the bank"),
  passed: () => t("Bank passed"),
  outbid: () => t("Bid returned"),
  ended: () => t("Bank paid out"),
  correction: () => t("A coup was corrected"),
  adjustment: () => t("A coup was corrected"),
};

/** @param {Wire.TransferLine} transfer */
export function causeOf({ cause }) {
  return Object.hasOwn(CAUSES, cause) ? CAUSES[cause]() : cause;
}

/**
 * As on its spot, if the table still has one.
 * @param {Table} table
 * @param {string} wager
 */
export function titleOf({ board }, wager) {
  return Object.hasOwn(board.wagers, wager) ? wagerTitle(board.wagers[wager]) : wager;
}

/**
 * Null until a wallet has paid, and with no source of money.
 * @param {Table} table
 * @param {{ before: number | null, after: number | null }} line
 */
export function creditChange({ status }, { before, after }) {
  if (before === null || after === null) return null;
  return t("Credit: {before} → {after}", {
    before: money(before, status),
    after: money(after, status),
  });
}

/**
 * @param {Table} table
 * @param {Sent} sent
 * @param {Wire.Refusal} error
 * @returns {Wording}
 */
export function refused(table, sent, error) {
  const { type } = sent.command;
  const bets = named(table, sent.bets);
  const lines = [reason(table, sent, error)];
  const debited = table.board.money === "wallet" && ["place_bets", "post_bank"].includes(type);
  if (debited && TOO_LATE.includes(error.code)) lines.push(t("Any debit is returned."));
  if (type === "place_bets") return { title: t("Not placed: {bets}.", { bets }), lines };
  if (type !== "cancel_bets") return { title: t("Not accepted."), lines };
  const others = sent.bets.length > 1 && !TOO_LATE.includes(error.code);
  if (others) lines.push(t("The others stand too, and can be cancelled one by one."));
  return { title: t("Not cancelled: {bets}.", { bets }), lines };
}

/**
 * @param {Table} table
 * @param {Sent} sent
 * @param {Wire.Refusal} error
 */
function reason(table, { command, bets, interrupted }, error) {
  const { code, args } = error;
  if (TOO_LATE.includes(code)) {
    if (interrupted) return t("The connection was lost, and it did not reach the table in time.");
    return bets.length > 0
      ? t("Too late: betting is closed.")
      : t("Too late: the table has moved on.");
  }
  if (typeof args.wager !== "string") return sayRefusal(error, table.status);
  const wager = titleOf(table, args.wager);
  const why = sayRefusal({ ...error, args: { ...args, wager } }, table.status);
  if (command.type === "cancel_bets") {
    return `${t("Your bet on {wager} still stands.", { wager })} ${why}`;
  }
  if (code === "differential")
    return `${t("{wager} cannot take that much now.", { wager })} ${why}`;
  return why;
}

/**
 * @param {Table} table
 * @param {Sent} sent
 * @returns {Wording}
 */
export function arrivedAfterAll(table, { command, bets }) {
  const values = { bets: named(table, bets) };
  const lines = [t("The connection was lost, but it reached the table in time.")];
  if (command.type === "place_bets") return { title: t("Placed: {bets}.", values), lines };
  if (command.type === "cancel_bets") return { title: t("Cancelled: {bets}.", values), lines };
  return { title: t("Accepted."), lines };
}

/**
 * @param {Table} table
 * @param {Sent} sent
 * @returns {Wording}
 */
export function neverAnswered(table, sent) {
  return {
    title: awaited(table, sent),
    lines: [
      t("The table can no longer tell what became of it. See your history, or ask the dealer."),
    ],
  };
}

/**
 * @param {Table} table
 * @param {Sent} sent
 * @returns {Wording}
 */
export function stillUnanswered(table, sent) {
  return {
    title: awaited(table, sent),
    lines: [t("It will be sent again, and cannot count twice.")],
  };
}

/**
 * @param {Table} table
 * @param {{ bets: Wire.BetView[], number: number }} slip
 * @param {boolean} offline
 * @returns {Wording}
 */
export function unconfirmed(table, { bets, number }, offline) {
  return {
    title: t("Not confirmed for coup {number}: {bets}.", { number, bets: named(table, bets) }),
    lines: [
      offline ? t("Betting closed while the connection was lost.") : t("Betting has closed."),
      t("Those chips were not bet, and cost you nothing."),
    ],
  };
}

/**
 * A void or a correction.
 * @param {Table} table
 * @param {Wire.CoupLine} line
 * @returns {Wording}
 */
export function ruled(table, line) {
  const { number, status } = line;
  const amount = money(line.returned, table.status);
  const credit = creditChange(table, line);
  const banked = line.cagnotte !== null;
  if (status === "void" && banked) {
    return {
      title: number ? t("Coup {number} is void.", { number }) : t("An earlier coup is void."),
      lines: [bankOutcome(table, line)],
    };
  }
  if (status === "void") {
    return {
      title: number
        ? t("Your bets on coup {number} are void.", { number })
        : t("Your bets are void."),
      lines: [t("Your stakes of {amount} are returned.", { amount }), credit],
    };
  }
  return {
    title: number
      ? t("Coup {number} was corrected.", { number })
      : t("An earlier coup was corrected."),
    lines: [
      banked ? bankOutcome(table, line) : t("Your bets on it now return {amount}.", { amount }),
      credit,
    ],
  };
}

/**
 * @param {Table} table
 * @param {Wire.CoupLine} line
 * @returns {Wording}
 */
export function bankPlayed(table, line) {
  return { title: `${coupTitle(line)}.`, lines: [bankOutcome(table, line)] };
}

/** @param {Wire.CoupLine} line */
export function coupTitle({ number }) {
  return number ? t("Coup {number}", { number }) : t("An earlier coup");
}

/**
 * @param {Table} table
 * @param {Wire.CoupLine} line
 */
function bankOutcome({ status }, { net, cagnotte }) {
  const values = { amount: money(Math.abs(net), status), cagnotte: money(cagnotte ?? 0, status) };
  if (cagnotte) return t("Your bank won {amount}, after a cagnotte of {cagnotte}.", values);
  if (net > 0) return t("Your bank won {amount}.", values);
  return net < 0 ? t("Your bank lost {amount}.", values) : t("Your bank neither won nor lost.");
}

/**
 * Money that the credit does not show yet.
 * @param {Table} table
 * @param {Pick<Wire.ReplyStatement, "sending" | "listed">} statement
 * @returns {Wording[]}
 */
export function unpaid({ status }, { sending, listed }) {
  /** @type {(due: number, why: string) => Wording[]} */
  const told = (due, why) => {
    const values = { amount: money(Math.abs(due), status) };
    const title =
      due > 0
        ? t("Not yet paid to you: {amount}.", values)
        : t("Not yet taken from you: {amount}.", values);
    return due ? [{ title, lines: [why] }] : [];
  };
  return [
    ...told(listed, t("It is waiting for a supervisor.")),
    ...told(sending, t("The casino's wallet has yet to confirm it.")),
  ];
}

/**
 * @param {Table} table
 * @param {Wire.TransferLine} line
 * @returns {Wording}
 */
export function transferred(table, line) {
  const change = money(line.change, table.status, { signed: true });
  return { title: `${causeOf(line)} (${change}).`, lines: [creditChange(table, line)] };
}

/**
 * @param {Table} table
 * @param {Sent} sent
 */
function awaited(table, { command, bets }) {
  const values = { bets: named(table, bets) };
  if (command.type === "place_bets") return t("No answer to your bet: {bets}.", values);
  if (command.type === "cancel_bets") return t("No answer to cancelling: {bets}.", values);
  return t("No answer from the table.");
}

/**
 * @param {Table} table
 * @param {Wire.BetView[]} bets
 */
function named(table, bets) {
  return list(
    bets.map(({ wager, stake }) => `${titleOf(table, wager)} ${money(stake, table.status)}`),
  );
}
