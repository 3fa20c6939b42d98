// What a supervisor may do about a hold. The table says what is open, and what would follow.

import { t } from "../shared/words.js";
import { DISPOSALS, foretold } from "./briefs.js";
import { table } from "./context.js";
import { correctCards } from "./editor.js";
import { changesOf } from "./recall.js";
import { rule } from "./ruling.js";

/** @typedef {import("../shared/dialog.js").Alive} Alive */
/** @typedef {import("../shared/dialog.js").Item<() => unknown>} Item */

/**
 * Items for `choices`.
 * @param {Wire.Hold} hold
 * @param {Wire.PastCoup | undefined} past The finished coup that the hold is about.
 * @param {Alive} alive
 * @returns {Item[]}
 */
export function remedies(hold, past, alive) {
  const { state } = table;
  /** @type {(ruling: import("./ruling.js").Ruling, text: string) => Item} */
  const item = (ruling, text) => ({
    text,
    danger: ruling.type === "void",
    value: () => rule(ruling, text, { alive }),
  });
  const items = state.offers.flatMap((offer) => {
    const text = nameOf(offer, hold);
    return text ? item(offer, text) : [];
  });
  if (hold.camera_ruling) items.push(takeCamera(hold.coup, hold.camera_ruling, alive));
  // Its void is among the offers.
  if (past) items.push(...changesOf(past, alive).filter(({ danger }) => !danger));
  if (hold.correctable) {
    const text = t("Correct the cards");
    const coup = () => ({ coup: hold.coup, revision: null, hands: table.state.hands });
    items.push({ text, value: () => correctCards(text, coup(), alive) });
  }
  for (const { offer, text } of voids(state)) {
    items.push(item(offer, text));
    if (hold.discardable && !offer.revision) {
      items.push(item({ ...offer, discard_waiting: true }, t("Void, and discard later cards")));
    }
  }
  return items;
}

/**
 * Under a hold about a finished coup, either that or the one in progress may be voided.
 * @param {Wire.State} state
 */
export function voids({ offers, hold }) {
  /** @param {Wire.Offer} offer */
  const name = ({ revision }) => {
    if (revision) return t("Void the finished coup");
    return hold?.revision ? t("Void the coup in progress") : t("Void the coup");
  };
  return offers
    .filter(({ type }) => type === "void")
    .map((offer) => ({ offer, text: name(offer) }));
}

/**
 * The name of an offer that answers the hold and lets play go on.
 * @param {Wire.Offer} offer
 * @param {Wire.Hold} hold
 */
function nameOf({ type, remedy }, hold) {
  switch (type) {
    case "resume":
      return hold.about_bets ? t("Let the bets stand") : t("Keep the cards as recorded");
    case "rebuild":
      return t("Rebuild in shoe order");
    case "rescan":
      return t("Use the second scan");
    default:
      return remedy && DISPOSALS[remedy]();
  }
}

/**
 * @param {number} coup
 * @param {Wire.CameraRuling} ruling
 * @param {Alive} alive
 * @returns {Item}
 */
function takeCamera(coup, ruling, alive) {
  const text = t("Take the camera's reading");
  // The supervisor signs for what was shown, so the ruling lapses if that changes.
  const asShown = () =>
    alive() && JSON.stringify(table.state.hold?.camera_ruling) === JSON.stringify(ruling);
  const options = { alive: asShown, preview: foretold(ruling) };
  return { text, value: () => rule({ type: "resume", coup, cards: ruling.cards }, text, options) };
}
