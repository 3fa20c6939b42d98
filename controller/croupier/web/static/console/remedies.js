// What a supervisor may do about a hold. The table says what is open, and what would follow.

import { card } from "../shared/cards.js";
import { el } from "../shared/dom.js";
import { handLabel } from "../shared/names.js";
import { t } from "../shared/words.js";
import { table } from "./context.js";
import { editHands } from "./editor.js";
import { briefHands, correctCards, place } from "./recall.js";
import { rule } from "./ruling.js";

const DISPOSALS = {
  keep: "Keep the card for the next coup",
  burn: "Burn the card",
  "burn-by-value": "Burn by the card's value",
  "free-hand": "Deal a free hand",
};
const ABOUT_THE_BETS = ["link-stalled", "card-pulled", "card-in-sight", "twin"];
const OFFERED = [
  [{ type: "rebuild" }, "Rebuild in shoe order"],
  [{ type: "rescan" }, "Use the second scan"],
  ...Object.entries(DISPOSALS).map(([remedy, text]) => [{ type: "dispose_card", remedy }, text]),
];

/** Items for `choices`. `result` is that of the finished coup which the hold is about, if any. */
export function remedies(state, result, alive) {
  const { hold } = state;
  const item = (command, text) => ({
    text,
    danger: command.type === "void",
    value: () => rule(command, text, alive),
  });
  const aboutBets = ABOUT_THE_BETS.includes(hold.code);
  const resume = [
    { type: "resume" },
    aboutBets ? "Let the bets stand" : "Keep the cards as recorded",
  ];
  const items = [resume, ...OFFERED]
    .filter(([wanted]) => table.offer(wanted))
    .map(([wanted, phrase]) => item(table.offer(wanted), t(phrase)));
  const text = t("Correct the cards");
  if (hold.camera_ruling) items.push(takeCamera(hold, alive));
  if (result) {
    items.push({ text, value: () => correctCards(result, `${text} · ${place(result)}`, alive) });
  } else if (hold.revision === null && (hold.amendable || table.offer({ type: "resume" }))) {
    items.push({ text, value: () => amend(state, text, alive) });
  }
  for (const { offer, text } of voids(state)) {
    items.push(item(offer, text));
    if (!offer.revision && state.cards.waiting > 0) {
      items.push(item({ ...offer, discard_waiting: true }, t("Void, and discard later cards")));
    }
  }
  return items;
}

/** Under a hold about a finished coup, either that or the one in progress may be voided. */
export function voids({ offers, hold }) {
  const name = ({ revision }) => {
    if (revision) return t("Void the finished coup");
    return hold?.revision ? t("Void the coup in progress") : t("Void the coup");
  };
  return offers
    .filter(({ type }) => type === "void")
    .map((offer) => ({ offer, text: name(offer) }));
}

function takeCamera({ coup, camera_ruling: ruling }, alive) {
  const text = t("Take the camera's reading");
  // The supervisor signs for what was shown, so the ruling lapses if that changes.
  const asShown = () =>
    alive() && JSON.stringify(table.state.hold.camera_ruling) === JSON.stringify(ruling);
  const resume = { type: "resume", coup, cards: ruling.cards };
  return { text, value: () => rule(resume, text, asShown, preview(ruling)) };
}

function preview({ hands, draws, surplus, remedy }) {
  return el(
    ".preview",
    briefHands(hands),
    draws && el("p", t("Next card to {hand}", { hand: handLabel(draws) })),
    surplus.length > 0 &&
      el(
        ".left-over",
        el(".caption", t("Left over")),
        surplus.map(card),
        el("p", remedy ? t(DISPOSALS[remedy]) : t("Set the card aside")),
      ),
  );
}

async function amend(state, title, alive) {
  const hands = await editHands(title, state.hands, { alive });
  if (!hands) return;
  const cards = Object.entries(hands)
    .flatMap(([hand, faces]) => faces.map((face, index) => ({ hand, index, card: face })))
    .filter(({ hand, index, card: face }) => face !== state.hands[hand].cards[index])
    .sort((one, other) => one.index - other.index); // the order of the deal
  await rule({ type: "resume", coup: state.coup, cards }, title, alive);
}
