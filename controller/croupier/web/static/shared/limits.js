// The table's limits, and its notices of new ones.

import { el, paint } from "./dom.js";
import { limits } from "./money.js";
import { wagerTitle } from "./names.js";
import { number, t } from "./words.js";

/** @typedef {Pick<import("./table.js").Table, "state" | "board" | "status">} Shown */

const TURN_MS = 6000;
const SHOWN_AT_ONCE = 3;

/**
 * All that has limits, by the name that `set_limits` knows it by.
 * @param {Shown} table
 * @returns {Record<string, Wire.Limits & { title: string }>}
 */
export function limitsInForce({ state: { bank }, board }) {
  const staked = Object.entries(board.wagers).filter(([, { call }]) => !call);
  return {
    ...Object.fromEntries(
      staked.map(([name, each]) => [
        name,
        { title: wagerTitle(each), min: each.min, max: each.max },
      ]),
    ),
    ...(bank && { bank: { title: t("Bank"), min: bank.minimum, max: bank.maximum } }),
  };
}

/**
 * Each notice in words, a few wagers at a time: those of a long one take turns.
 * @param {Shown} table
 */
export function noticeOnShow(table) {
  const known = limitsInForce(table);
  const turns = table.state.notices.flatMap(({ wagers, seconds_left }) => {
    const all = Object.entries(wagers).map(
      ([name, each]) => `${known[name]?.title ?? name} ${limits(each, table.status)}`,
    );
    const title = seconds_left
      ? t("New limits in {time}", { time: duration(seconds_left) })
      : t("New limits from the next coup");
    return all.flatMap((_, at) =>
      at % SHOWN_AT_ONCE ? [] : { title, text: all.slice(at, at + SHOWN_AT_ONCE).join(" · ") },
    );
  });
  return turns.at(Math.floor(performance.now() / TURN_MS) % (turns.length || 1));
}

/** Rounded up, as the table's count is. @param {number} seconds */
export function duration(seconds) {
  const [count, unit] = seconds < 60 ? [seconds, "second"] : [Math.ceil(seconds / 60), "minute"];
  return number(count, { style: "unit", unit, unitDisplay: "short" });
}

/** A line across the screen, for as long as there is a notice. */
export class NoticeLine {
  node = el("p.new-limits", { role: "status", hidden: true });

  /** @param {Shown} table */
  show(table) {
    const notice = noticeOnShow(table);
    this.node.hidden = !notice;
    paint(this.node, notice, () => notice && [el("b", notice.title), " ", notice.text]);
  }
}
