import { svg } from "../shared/dom.js";
import { money } from "../shared/money.js";
import { number } from "../shared/words.js";

const CHIPS_MAX = 6;

/**
 * Ones and fives, from the largest that is no more than the table's least minimum.
 * @param {Wire.WagerView[]} wagers
 */
export function denominations(wagers) {
  const least = Math.min(...wagers.map(({ min }) => min));
  const most = Math.max(...wagers.map(({ max }) => max));
  const values = [];
  for (let power = 1; power <= most; power *= 10) values.push(power, 5 * power);
  const first = values.findLastIndex((value) => value <= least);
  return values.filter((value) => value <= most).slice(first, first + CHIPS_MAX);
}

/**
 * @param {number} value
 * @param {number} index
 * @param {Wire.Status} status
 */
export function chip(value, index, status) {
  const major = value / 10 ** status.minor_digits;
  const text =
    major >= 1000 ? number(major, { notation: "compact" }) : money(value, status, { bare: true });
  return svg(
    "svg.chip",
    { viewBox: "-50 -50 100 100", "data-colour": index, "data-length": text.length },
    svg("circle.clay", { r: 49 }),
    svg("circle.edge", { r: 43.5, pathLength: 24 }),
    svg("circle.inlay", { r: 32 }),
    svg("text", text),
  );
}
