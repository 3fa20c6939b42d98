// Times, in the floor's zone, and money, in columns.

import { language, number } from "../shared/words.js";
import { session } from "./session.js";

/** @param {Intl.DateTimeFormatOptions} options */
function formatter(options) {
  const format = new Intl.DateTimeFormat(language(), {
    timeZone: session.zone,
    hourCycle: "h23",
    ...options,
  });
  return (/** @type {string | null} */ at) => {
    const time = Date.parse(at ?? "");
    return Number.isNaN(time) ? "–" : format.format(time);
  };
}

export const dateAndTime = formatter({ dateStyle: "medium", timeStyle: "medium" });
export const dateAndMinute = formatter({ dateStyle: "medium", timeStyle: "short" });
export const minute = formatter({ timeStyle: "short" });
export const instant = formatter({
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  fractionalSecondDigits: 3,
});
// A gaming day's name is a date in no zone.
export const dayName = formatter({ dateStyle: "medium", timeZone: "UTC" });
export const fullDayName = formatter({ dateStyle: "full", timeZone: "UTC" });

/**
 * With all its decimals, so that a column lines up.
 * @param {number | null} minor
 * @param {Office.Currency} currency
 */
export function amount(minor, { minor_digits: digits }, signed = false) {
  if (minor === null) return "–";
  return number(minor / 10 ** digits, {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    signDisplay: signed ? "exceptZero" : "auto",
  }).replace("-", "−");
}

/**
 * With the currency's code, as a floor may have several dollars.
 * @param {number} minor
 * @param {Office.Currency} currency
 */
export function sum(minor, currency, signed = false) {
  return `${amount(minor, currency, signed)}\u00a0${currency.currency}`;
}
