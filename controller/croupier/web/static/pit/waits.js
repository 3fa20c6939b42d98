import { number, t } from "../shared/words.js";

/** @type {[unit: string, seconds: number][]} */
const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
];

/**
 * How long the table has been in this condition, if that is known and matters.
 * @param {import("./condition.js").Heard} table
 * @param {string} condition
 * @param {number} now By the server's clock.
 */
export function sayWait({ since }, condition, now) {
  const began = since[condition];
  if (!began) return null;
  const time = elapsed(now - began);
  return condition === "offline" ? t("Last heard {time} ago", { time }) : t("For {time}", { time });
}

/** In its two largest units. @param {number} seconds */
function elapsed(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  const first = UNITS.findIndex(([, size]) => whole >= size || size === 1);
  return UNITS.slice(first, first + 2)
    .map(([unit, size], place) => {
      const count = Math.floor((place ? whole % UNITS[first][1] : whole) / size);
      return number(count, { style: "unit", unit });
    })
    .join(" ");
}
