// The answers to a `choose` prompt. Their keys are those that the console's bar leaves free.

import { t } from "./words.js";

/** @type {Record<Wire.CommandChoose["choice"], { text: () => string, key: string }>} */
const ANSWERS = {
  card: { text: () => t("Carte"), key: "1" },
  stand: { text: () => t("Non"), key: "0" },
  natural: { text: () => t("Natural"), key: "8" },
  "no-natural": { text: () => t("No natural"), key: "0" },
};

/** Those that the table would take now, each with its offer. @param {Wire.State} state */
export function answersOnOffer({ offers }) {
  return offers.flatMap((offer) => {
    const answer = offer.choice && ANSWERS[offer.choice];
    return answer ? [{ offer, key: answer.key, text: answer.text() }] : [];
  });
}
