// The terminal's dialogs: the bets to cancel, the history, the limits and the menu.

import { ask, choose } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { button } from "../shared/keys.js";
import { money } from "../shared/money.js";
import { wagerTitle } from "../shared/names.js";
import { language, t } from "../shared/words.js";
import { odds, range } from "./spots.js";
import { causeOf, coupTitle, creditChange, titleOf, unpaid } from "./wording.js";

/** @typedef {import("../shared/table.js").Table} Table */

/**
 * Gives the bets to cancel. The list is never redrawn, so that no row moves under a finger.
 * @param {Table} table
 * @param {Wire.BetView[]} bets
 * @param {() => boolean} alive
 */
export function askWhichBets(table, bets, alive) {
  /** @param {import("../shared/dialog.js").Answer<Wire.BetView[]>} answer */
  const body = (answer) => [
    bets.map((bet) =>
      button(
        ".bet.row",
        { press: () => answer([bet]), "data-bet": bet.wager },
        el("span", titleOf(table, bet.wager)),
        el("b", money(bet.stake, table.status)),
      ),
    ),
    bets.length > 1 && button(".danger", { press: () => answer(bets) }, t("Cancel them all")),
  ];
  return ask({ title: () => t("Cancel which bet?"), alive, body, kind: ".narrow" });
}

/**
 * @param {Table} table
 * @param {import("./seat.js").Seat} seat
 */
export function showHistory(table, seat) {
  const watch = () => {
    const { coups, transfers, sending, listed } = seat.statement ?? {};
    return [coups, transfers, sending, listed];
  };
  const body = () => {
    const { coups = [], transfers = [] } = seat.statement ?? {};
    return el(
      ".history",
      seat.statement &&
        unpaid(table, seat.statement).map(({ title, lines }) =>
          el("p.unpaid", el("b", title), " ", lines),
        ),
      el(
        "section.coups",
        el("h3.caption", t("Last coups")),
        coups.length > 0 ? coups.map((line) => coupEntry(table, line, coups)) : nothing(),
      ),
      (table.board.money || transfers.length > 0) &&
        el(
          "section.transfers",
          el("h3.caption", t("Transfers")),
          transfers.length > 0 ? transfers.map((line) => transferEntry(table, line)) : nothing(),
        ),
    );
  };
  return ask({ title: () => t("History"), watch, body });
}

/**
 * @param {Table} table
 * @param {import("../shared/session.js").Session} session
 */
export async function showMenu(table, session) {
  const items = [
    { text: t("Limits and odds"), value: () => showLimits(table) },
    { text: t("Staff: sign this terminal out"), value: () => session.signOutByStaff() },
  ];
  const chosen = await choose({ title: t("Menu"), items, kind: ".narrow" });
  chosen?.();
}

/** A crowded layout has no room for them on its spots. @param {Table} table */
function showLimits(table) {
  /** @param {Wire.WagerView} wager */
  const entry = (wager) =>
    el(
      ".entry",
      el(".row", el("b", wagerTitle(wager)), !wager.call && el("span.odds", odds(wager))),
      el(".row", range(wager, table.status)),
    );
  const body = () => el(".limits", Object.values(table.board.wagers).map(entry));
  return ask({ title: () => t("Limits and odds"), watch: () => table.board.wagers, body });
}

/**
 * @param {Table} table
 * @param {Wire.CoupLine} line
 * @param {Wire.CoupLine[]} all
 */
function coupEntry(table, line, all) {
  const replaced = all.some(({ coup, revision }) => coup === line.coup && revision > line.revision);
  const { status, cagnotte, commission_owed: owed } = line;
  /** @param {number} amount */
  const text = (amount, signed = false) => money(amount, table.status, { signed });
  /** @type {(caption: string, amount: string) => Dom.Child} */
  const row = (caption, amount) => el(".row", el("span", caption), el("span", amount));
  const title = [
    coupTitle(line),
    status !== "final" && el("em", status === "void" ? t("Void") : t("Corrected")),
  ];
  return el(
    replaced ? ".entry.replaced" : ".entry",
    heading(table, title, line.at, line.change),
    line.bets.map(({ wager, stake, returned }) =>
      el(
        ".row",
        el("span", `${titleOf(table, wager)} ${text(stake)}`),
        el("span", t("Returns {amount}", { amount: text(returned) })),
      ),
    ),
    cagnotte !== null && row(t("Your bank at stake"), text(line.staked)),
    cagnotte ? row(t("Cagnotte"), text(cagnotte)) : null,
    owed !== 0 && row(t("Commission owed"), text(owed)),
    line.change !== line.net && row(t("The coup now comes to"), text(line.net, true)),
    el(".credit", creditChange(table, line)),
  );
}

/**
 * @param {Table} table
 * @param {Wire.TransferLine} line
 */
function transferEntry(table, line) {
  const top = heading(table, causeOf(line), line.at, line.change);
  return el(".entry", top, el(".credit", creditChange(table, line)));
}

/**
 * @param {Table} table
 * @param {Dom.Child} title
 * @param {string} at
 * @param {number} change
 */
function heading({ status }, title, at, change) {
  const when = new Date(at);
  const today = when.toDateString() === new Date().toDateString();
  const time = when.toLocaleString(language(), {
    dateStyle: today ? undefined : "medium",
    timeStyle: "medium",
  });
  return el(
    ".row",
    el("span", el("b", title), " ", el("time", { datetime: at }, time)),
    el("b.change", { "data-sign": Math.sign(change) }, money(change, status, { signed: true })),
  );
}

function nothing() {
  return el("p.note", t("Nothing yet"));
}
