// What the croupier says for the seats of a French game and, with chips, enters for them.

import { askAmount, confirmAmount } from "../shared/amount.js";
import { answersOnOffer } from "../shared/answers.js";
import { choose, confirm } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { button } from "../shared/keys.js";
import { money } from "../shared/money.js";
import { wagerTitle } from "../shared/names.js";
import { t } from "../shared/words.js";
import { act, table } from "./context.js";
import { pickSeat } from "./seats.js";

/** @typedef {{ key: string, text: string, press: () => unknown }} Action */
/** @typedef {(offer: Wire.Offer, text: string, bank: Wire.BankView) => Promise<void>} Run */

// At these prompts the card pad may have every key.
const KEYING = ["draw", "enter", "burn"];

/** @param {Wire.State} state */
export function seatButtons({ bank, prompt }) {
  if (!bank) return [];
  const all = [...answers(prompt, bank), ...(KEYING.includes(prompt.action) ? [] : mending(bank))];
  /** @param {Action} action */
  const one = ({ key, text, press }) =>
    button(key === "Enter" ? ".primary" : "", { keys: key, press }, el("span", text));
  const others = all.filter(({ key }) => key !== "Enter");
  return [
    others.length > 0 && el(".seat-keys", others.map(one)),
    all.filter(({ key }) => key === "Enter").map(one),
  ];
}

/** @returns {{ text: string, press: () => unknown }[]} */
export function bankMenuItems() {
  const { bank } = table.state;
  return bank ? mending(bank).map(({ text, press }) => ({ text, press })) : [];
}

/**
 * @param {Wire.Prompt} prompt
 * @param {Wire.BankView} bank
 * @returns {Action[]}
 */
function answers(prompt, bank) {
  const passing = offered("pass_bank", "0", t("Pass the bank"), onceSure);
  switch (prompt.code) {
    case "choose":
      return answersOnOffer(table.state).map(({ offer, key, text }) => ({
        key,
        text,
        press: () => act(offer),
      }));
    case "offer-bank":
      return [
        ...offered("decline_bank", "0", t("Decline")),
        ...offered("post_bank", "Enter", t("Take the bank"), post),
      ];
    case "auction":
      return [
        ...offered("post_bank", "1", t("Enter a bid"), bid),
        ...offered("award_bank", "Enter", t("Award the bank"), award),
      ];
    case "keep-bank":
      return [...passing, ...offered("keep_bank", "Enter", t("Keep the bank"))];
    case "open-betting":
      return passing;
    case "betting":
      return [
        ...offered("place_bet", "1", t("Stake or call"), stake),
        ...(bank.stakes.length > 0 ? offered("place_bet", "0", t("Cancel a stake"), cancel) : []),
      ];
    default:
      return [];
  }
}

/** Its key is the amount pad's "Delete", and far from Enter. @param {Wire.BankView} bank */
function mending({ holder }) {
  const text = holder ? t("Take back the bank") : t("Take back a bid");
  return offered("take_back_bank", "/", text, takeBack);
}

/**
 * The action, if the table offers it.
 * @param {Wire.Offer["type"]} type
 * @param {string} key
 * @param {string} text
 * @param {Run} [run]
 * @returns {Action[]}
 */
function offered(type, key, text, run = (offer) => act(offer)) {
  const offer = table.offer({ type });
  if (!offer) return [];
  return [{ key, text, press: () => table.state.bank && run(offer, text, table.state.bank) }];
}

/** @type {Run} */
async function onceSure(offer, title) {
  if (await confirm(title, () => table.offer(offer))) act(offer);
}

/**
 * The same offer, for the seat that the croupier picks.
 * @param {Wire.Offer} any
 * @param {Wire.BankView} bank
 * @param {{ title: string, note?: string }} question
 */
async function forSeat(any, bank, question) {
  const seat = await pickSeat(bank, { ...question, may: (seat) => table.offer({ ...any, seat }) });
  return seat ? table.offer({ ...any, seat }) : undefined;
}

/**
 * What a dialog about this offer needs. Its title names the seat.
 * @param {Wire.Offer} offer
 * @param {string} text
 */
function about(offer, text) {
  return {
    title: `${text} · ${offer.seat}`,
    status: table.status,
    alive: () => table.offer(offer),
  };
}

/** The seat's bank or bid, as it is now. @param {Wire.Offer} offer */
function fundsOf({ seat }) {
  const { bank } = table.state;
  return (seat && (seat === bank?.holder ? bank.amount : bank?.bids[seat])) || 0;
}

/** @param {Wire.Offer} offer */
function placeOf({ seat }) {
  return seat ? table.state.bank?.places[seat] : undefined;
}

/**
 * Sends an offer about a seat's bank or bid, once the croupier has seen how much that is.
 * @param {Wire.Offer} offer
 * @param {string} text
 */
async function onceSureOfFunds(offer, text) {
  const amount = fundsOf(offer);
  const alive = () => table.offer(offer) && fundsOf(offer) === amount;
  if (await confirmAmount({ ...about(offer, text), amount, alive })) act(offer);
}

/** @type {Run} */
async function post(offer, text, { asking }) {
  const least = placeOf(offer)?.least;
  if (!least) return;
  const amount = asking
    ? await confirmAmount({ ...about(offer, text), amount: asking })
    : await askAmount({ ...about(offer, text), least });
  if (amount) act({ ...offer, amount });
}

/** @type {Run} */
async function bid(any, title, bank) {
  const offer = await forSeat(any, bank, { title });
  if (offer) await post(offer, fundsOf(offer) ? t("Add to the bid") : t("Bid"), bank);
}

/** @type {Run} */
async function award(first, title, bank) {
  const equals = table.state.offers.filter(({ type }) => type === first.type);
  if (equals.length === 1) return onceSureOfFunds(first, title);
  const offer = await forSeat(first, bank, { title, note: t("The bids are equal. Draw lots.") });
  if (offer) act(offer);
}

/** @type {Run} */
async function takeBack(any, title, bank) {
  const offer = bank.holder ? any : await forSeat(any, bank, { title });
  if (offer) await onceSureOfFunds(offer, title);
}

/** @type {Run} */
async function stake(any, title, bank) {
  const offer = await forSeat(any, bank, { title });
  if (!offer) return;
  const { wagers } = table.board;
  const names = placeOf(offer)?.wagers ?? [];
  const items = names.map((value) => ({ text: wagerTitle(wagers[value]), value }));
  const wager = await choose({ ...about(offer, title), items });
  if (!wager) return;
  const amount = wagers[wager].call
    ? bank.amount
    : await askAmount({ ...about(offer, wagerTitle(wagers[wager])), least: wagers[wager].min });
  if (amount) act({ ...offer, wager, stake: amount });
}

/** @type {Run} */
async function cancel({ type, coup }, title, bank) {
  /** @param {string} seat */
  const stakesOf = (seat) => {
    const all = table.offer({ type, coup }) ? table.state.bank?.stakes : undefined;
    return all?.filter((each) => each.seat === seat) ?? [];
  };
  const seat = await pickSeat(bank, { title, may: (each) => stakesOf(each).length });
  if (!seat) return;
  const items = stakesOf(seat).map(({ id, wager, stake }) => ({
    text: `${wagerTitle(table.board.wagers[wager])} · ${money(stake, table.status)}`,
    value: id,
  }));
  const alive = () => stakesOf(seat).length;
  const bet = await choose({ title: `${title} · ${seat}`, items, alive });
  if (bet && coup) act({ type: "cancel_bet", coup, bet, seat });
}
