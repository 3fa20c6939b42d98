// A coup in a line or two: one that is finished, or one as a ruling would leave it.

import { card } from "../shared/cards.js";
import { el } from "../shared/dom.js";
import { handLabel } from "../shared/names.js";
import { outcomeText, resultTags } from "../shared/stage.js";
import { t } from "../shared/words.js";

/** @typedef {Wire.CameraRuling & Partial<Wire.Preview>} Foreseen */

/** @type {Record<NonNullable<Wire.Preview["remedy"]>, () => string>} */
export const DISPOSALS = {
  keep: () => t("Keep the card for the next coup"),
  burn: () => t("Burn the card"),
  "burn-by-value": () => t("Burn by the card's value"),
  "free-hand": () => t("Deal a free hand"),
};

/** @param {Wire.ResultView} result */
export function place(result) {
  return t("Shoe {shoe} · Coup {coup}", { shoe: result.shoe, coup: result.number });
}

/** @param {Wire.ResultView} result */
export function hasCards(result) {
  return Object.values(result.hands).some(({ cards }) => cards.length > 0);
}

/** @param {Wire.ResultView} result */
export function summary(result) {
  const tags = resultTags(result);
  const words = el(
    "div",
    el(".caption", place(result)),
    outcome(result),
    tags.length > 0 && el(".tags", tags.join(" · ")),
  );
  return el(".brief", words, hasCards(result) && briefHands(result.hands));
}

/** What a supervisor is about to sign for. @param {Foreseen} foreseen */
export function foretold(foreseen) {
  return el(".preview", briefHands(foreseen.hands), consequences(foreseen));
}

/** @param {Foreseen} foreseen */
export function consequences(foreseen) {
  const { draws, surplus, remedy } = foreseen;
  const result = resultOf(foreseen);
  return [
    result && outcome(result),
    draws && el("p", t("Next card to {hand}", { hand: handLabel(draws) })),
    surplus.length > 0 &&
      el(
        ".left-over",
        el(".caption", t("Left over")),
        surplus.map(card),
        el("p", remedy ? DISPOSALS[remedy]() : t("Set the card aside")),
      ),
  ];
}

/**
 * Null while the coup is not complete.
 * @param {Foreseen} foreseen
 * @returns {import("../shared/stage.js").Outcome | null}
 */
export function resultOf({ winner = null, outcomes = {} }) {
  return Object.keys(outcomes).length > 0 ? { status: "final", winner, outcomes } : null;
}

/** @param {import("../shared/stage.js").Outcome} result */
function outcome(result) {
  const winner = result.winner ?? result.status;
  return el(".outcome-text", { "data-winner": winner }, outcomeText(result));
}

/** @param {Wire.State["hands"]} hands */
export function briefHands(hands) {
  return Object.entries(hands).map(([name, { cards, total }]) =>
    el(
      ".brief-hand",
      { "data-hand": name },
      el("header", el("span", handLabel(name)), el("b", total)),
      el(".row", cards.map(card)),
    ),
  );
}
