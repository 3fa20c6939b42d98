import { number } from "./words.js";

/** @typedef {Pick<Wire.Status, "currency" | "minor_digits">} Currency */

/**
 * Minor units as text. Whole amounts drop their zeros; nothing is ever rounded.
 * @param {number} minor
 * @param {Currency} status
 */
export function money(minor, status, { signed = false, bare = false } = {}) {
  const unit = 10 ** status.minor_digits;
  const digits = minor % unit === 0 ? 0 : status.minor_digits;
  const isCode = /^[A-Z]{3}$/.test(status.currency);
  const text = number(minor / unit, {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    signDisplay: signed ? "exceptZero" : "auto",
    ...(isCode && !bare
      ? { style: "currency", currency: status.currency, currencyDisplay: "narrowSymbol" }
      : {}),
  });
  return (isCode || bare ? text : `${text} ${status.currency}`).replace("-", "−");
}

/**
 * @param {Wire.WagerView} wager
 * @param {Currency} status
 */
export function limits(wager, status) {
  return `${money(wager.min, status)} – ${money(wager.max, status)}`;
}
