// A supervisor's change of limits: any number of wagers, then the notice, and one signature.

import { askAmount } from "../shared/amount.js";
import { choose } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { button } from "../shared/keys.js";
import { duration, limitsInForce } from "../shared/limits.js";
import { limits } from "../shared/money.js";
import { t } from "../shared/words.js";
import { table } from "./context.js";
import { facts } from "./money/views.js";
import { rule } from "./ruling.js";

/** @typedef {Record<string, Wire.Limits>} Changes */

const NOTICE_MINUTES = [5, 15, 30, 60];
const DONE = Symbol("done");
const alive = () => table.online;

export async function setLimits() {
  /** @type {Changes} */
  const changes = {};
  while (alive()) {
    const name = await chooseWager(changes);
    if (name === null) return;
    if (name === DONE) {
      if (await sign(changes)) return;
      continue;
    }
    const changed = await change(name, planned(name, changes));
    if (changed) changes[name] = changed;
  }
}

/** The table takes a wager's present limits as the end of its notice. */
export async function withdrawNotices() {
  const now = limitsInForce(table);
  const names = table.state.notices.flatMap(({ wagers }) => Object.keys(wagers));
  const wagers = Object.fromEntries(names.map((name) => [name, bounds(now[name])]));
  const shown = () => JSON.stringify(table.state.notices.map((notice) => notice.wagers));
  const before = shown();
  await rule({ type: "set_limits", wagers }, t("Withdraw the new limits"), {
    alive: () => alive() && shown() === before,
    reasons: reasons(),
  });
}

/** @param {Wire.Limits} limits */
function bounds({ min, max }) {
  return { min, max };
}

/**
 * What a wager's limits are to be, with the changes so far and any notice.
 * @param {string} name
 * @param {Changes} changes
 */
function planned(name, changes) {
  const announced = table.state.notices.find(({ wagers }) => name in wagers)?.wagers[name];
  return changes[name] ?? announced ?? bounds(limitsInForce(table)[name]);
}

/** @param {Changes} changes */
function chooseWager(changes) {
  /** @type {import("../shared/dialog.js").Item<string | typeof DONE>[]} */
  const items = Object.entries(limitsInForce(table)).map(([name, { title }]) => {
    const amounts = limits(planned(name, changes), table.status);
    return {
      value: name,
      text: [`${title} `, name in changes ? el("b", `→ ${amounts}`) : amounts],
    };
  });
  const disabled = Object.keys(changes).length === 0;
  return choose({
    title: t("Set limits"),
    kind: ".wide",
    items,
    alive,
    after: (answer) =>
      button(".primary", { keys: "Enter", press: () => answer(DONE), disabled }, t("Confirm")),
  });
}

/**
 * @param {string} name
 * @param {Wire.Limits} now
 */
async function change(name, now) {
  const { title } = limitsInForce(table)[name];
  const items = [
    { text: t("Minimum"), value: { bound: "min", note: t("Minimum") } },
    { text: t("Maximum"), value: { bound: "max", note: t("Maximum") } },
  ];
  const before = () => el("p.note", limits(now, table.status));
  const chosen = await choose({ title, items, before, alive });
  if (!chosen) return null;
  const { status } = table;
  const amount = await askAmount({ title, note: chosen.note, least: 1, status, alive });
  return amount ? { ...now, [chosen.bound]: amount } : null;
}

/** Says whether the table took them. @param {Changes} wagers */
async function sign(wagers) {
  const least = table.board.notice_seconds;
  const longer = NOTICE_MINUTES.map((minutes) => minutes * 60).filter((each) => each > least);
  /** @param {number} seconds */
  const said = (seconds) => (seconds ? duration(seconds) : t("From the next coup"));
  const items = [least, ...longer].map((value) => ({ text: said(value), value }));
  const seconds = await choose({ title: t("Notice to the players"), items, alive });
  if (seconds === null) return false;
  const now = limitsInForce(table);
  /** @type {[string, string][]} */
  const lines = Object.entries(wagers).map(([name, each]) => [
    now[name].title,
    limits(each, table.status),
  ]);
  const preview = facts([...lines, [t("Notice to the players"), said(seconds)]]);
  const options = { alive, preview, reasons: reasons() };
  return rule({ type: "set_limits", wagers, notice_seconds: seconds }, t("Set limits"), options);
}

function reasons() {
  return [t("Demand"), t("A player's request"), t("On the manager's orders")];
}
