// What the croupier says for the seats of a French game and, with chips, enters for them.

import { askAmount } from "../shared/amount.js";
import { ANSWERS } from "../shared/answers.js";
import { isCall, wagersOf } from "../shared/bank.js";
import { choose, confirm } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { button } from "../shared/keys.js";
import { money } from "../shared/money.js";
import { wagerTitle } from "../shared/names.js";
import { t } from "../shared/words.js";
import { act, table } from "./context.js";

export function seatButtons(state) {
  const all = state.bank ? actions(state).filter(Boolean) : [];
  const one = ({ key, text, press }) =>
    button(key === "Enter" ? ".primary" : "", { keys: key, press }, el("span", text));
  const others = all.filter(({ key }) => key !== "Enter");
  return [
    others.length > 0 && el(".seat-keys", others.map(one)),
    all.filter(({ key }) => key === "Enter").map(one),
  ];
}

function actions({ prompt, bank }) {
  const when = (type, key, text, run = act) => {
    const offer = table.offer({ type });
    return offer && { key, text, press: () => run(offer, text) };
  };
  const passing = when("pass_bank", "0", t("Pass the bank"), onceSure);
  switch (prompt.code) {
    case "choose":
      return offers("choose").map((offer) => {
        const { key, text } = ANSWERS[offer.choice];
        return { key, text: t(text), press: () => act(offer) };
      });
    case "offer-bank":
      return [
        when("decline_bank", "0", t("Decline")),
        when("post_bank", "Enter", t("Take the bank"), post),
      ];
    case "auction":
      return [
        when("post_bank", "1", t("Enter a bid"), bid),
        when("award_bank", "Enter", t("Award the bank"), award),
      ];
    case "keep-bank":
      return [passing, when("keep_bank", "Enter", t("Keep the bank"))];
    case "open-betting":
      return [passing];
    case "betting":
      return [
        when("place_bet", "1", t("Stake or call"), stake),
        bank.stakes.length > 0 && when("place_bet", "0", t("Cancel a stake"), cancel),
      ];
    default:
      return [];
  }
}

function offers(type) {
  return table.state.offers.filter((offer) => offer.type === type);
}

async function onceSure(offer, title) {
  if (await confirm(title, () => table.offer(offer))) act(offer);
}

/** Every seat keeps its own key, whoever is banking. */
async function pickSeat({ seat: _, ...wanted }, title) {
  const { seats, standing } = table.state.bank;
  const items = [...seats, ...standing].map((seat) => ({
    text: seat,
    value: seat,
    enabled: () => Boolean(table.offer({ ...wanted, seat })),
  }));
  const seat = await choose({ title, items, kind: ".seat-list", alive: () => table.offer(wanted) });
  return seat && table.offer({ ...wanted, seat });
}

async function post(offer, text) {
  const { status, state } = table;
  const { asking, minimum, bids } = state.bank;
  const title = `${text} · ${offer.seat}`;
  const alive = () => table.offer(offer);
  const least = Math.max(1, minimum - (bids[offer.seat] ?? 0));
  const amount = asking
    ? (await confirm(`${title} · ${money(asking, status)}`, alive)) && asking
    : await askAmount({ title, least, status, alive });
  if (amount) act({ ...offer, amount });
}

async function bid(any, title) {
  const offer = await pickSeat(any, title);
  if (offer)
    await post(offer, offer.seat in table.state.bank.bids ? t("Add to the bid") : t("Bid"));
}

async function award(first, title) {
  const equals = offers("award_bank");
  if (equals.length === 1) return onceSure(first, `${title} · ${first.seat}`);
  const offer = await choose({
    title,
    items: equals.map((value) => ({ text: value.seat, value })),
    before: () => el("p.note", t("The bids are equal. Draw lots.")),
    alive: () => table.offer(first),
  });
  if (offer) act(offer);
}

async function stake(any, text) {
  const offer = await pickSeat(any, text);
  if (!offer) return;
  const { state, board, status } = table;
  const alive = () => table.offer(offer);
  const items = wagersOf(offer.seat, state.bank, board.wagers).map((value) => ({
    text: wagerTitle(board.wagers[value]),
    value,
  }));
  const wager = await choose({ title: offer.seat, items, alive });
  if (!wager) return;
  const { min } = board.wagers[wager];
  const title = wagerTitle(board.wagers[wager]);
  const amount = isCall(wager)
    ? state.bank.amount
    : await askAmount({ title: `${offer.seat} · ${title}`, least: min, status, alive });
  if (amount) act({ ...offer, wager, stake: amount });
}

async function cancel({ coup }, title) {
  const { state, board, status } = table;
  const items = state.bank.stakes.map((value) => ({
    text: [value.seat, wagerTitle(board.wagers[value.wager]), money(value.stake, status)].join(
      " · ",
    ),
    value,
  }));
  const chosen = await choose({
    title,
    items,
    alive: () => table.offer({ type: "place_bet", coup }),
  });
  if (chosen) act({ type: "cancel_bet", coup, bet: chosen.id, seat: chosen.seat });
}
