// The archive's records, in a line or in a cell.

import { card } from "../shared/cards.js";
import { el } from "../shared/dom.js";
import { handLabel } from "../shared/names.js";
import { outcomeText } from "../shared/stage.js";
import { seatLabel, t } from "../shared/words.js";
import { sum } from "./formats.js";
import { holdName, rulingName } from "./names.js";
import { badge } from "./parts.js";

/** @param {Office.Kept[]} records */
export function revisionsIn(records) {
  return records.filter((record) => record.type === "coup");
}

/** @param {{ shoe: number, number: number }} place */
export function coupName({ shoe, number }) {
  return t("Shoe {shoe}, coup {number}", { shoe, number });
}

/** @param {Office.Coup} coup */
export function outcome({ result, game }) {
  return [
    el("span.outcome-text", { "data-winner": result.winner }, outcomeText(result, game)),
    result.status === "corrected" && [" ", badge(t("Corrected"), "caution")],
  ];
}

/** @param {Office.Coup} coup */
export function hands({ result, game }) {
  const shown = Object.entries(result.hands).map(([name, { cards, total }]) =>
    el(
      ".dealt-hand",
      { "data-hand": name },
      el("span", handLabel(name, game), " ", el("b", total)),
      el(".cards", cards.map(card)),
    ),
  );
  return el(".dealt-hands", shown);
}

/** @param {Office.Kept} record */
export function lostBadge(record) {
  return record.lost_in !== null && [" ", badge(t("Lost in a restore"), "bad")];
}

/** What happened, in a line. @param {Office.Kept} record */
export function summary(record) {
  switch (record.type) {
    case "coup":
      return [coupName(record.result), " · ", outcome(record)];
    case "hold":
      return [badge(t("Held"), "bad"), " ", holdName(record.code)];
    case "ruling":
      return [el("b", rulingName(record.ruling)), ` · ${record.staff} · `, el("q", record.reason)];
    case "receipt": {
      const kind = record.kind === "buy-in" ? t("Buy-in") : t("Cash-out");
      return `${kind} · ${seatLabel(record.seat)} ${sum(record.amount, record)}`;
    }
  }
}
