import { el } from "./dom.js";
import { figure } from "./frame.js";
import { number, t } from "./words.js";

/** @typedef {Pick<Wire.Status, "currency" | "minor_digits">} Currency */

/** The most that a table takes of anything, and so the `max` of what has none. */
export const NO_MAXIMUM = 1e12;
// With a word joiner, as a line may otherwise break between it and a currency's sign.
const MINUS = "−\u2060";
const DIGITS_MAX = 10;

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
  return (isCode || bare ? text : `${text} ${status.currency}`).replace("-", MINUS);
}

/**
 * @param {string} typed With a point for either decimal sign.
 * @param {Currency} status
 * @returns {{ amount?: number, complaint?: string }}
 */
export function readAmount(typed, { minor_digits: places }) {
  const [whole, ...fractions] = typed.split(".");
  const [fraction = ""] = fractions;
  if (/[^\d.]/.test(typed)) {
    return { complaint: t("A key was not part of an amount. Delete back to it.") };
  }
  if (fractions.length > 0 && places === 0) {
    return { complaint: t("This currency has no decimals. Type digits only.") };
  }
  if (fractions.length > 1 || fraction.length > places) {
    return { complaint: t("Too many decimals. Type thousands with no separator.") };
  }
  if (whole.length > DIGITS_MAX) return { complaint: t("Too many digits. Delete some.") };
  return { amount: Number(whole + fraction.padEnd(places, "0")) };
}

/**
 * @param {Wire.Limits} limits
 * @param {Currency} status
 */
export function limits({ min, max }, status) {
  if (max === NO_MAXIMUM) return t("At least {amount}", { amount: money(min, status) });
  return `${money(min, status)} – ${money(max, status)}`;
}

/**
 * Text that tells the styles its `--length`, so that it can shrink: an amount must never be cut.
 * @param {string} selector
 * @param {Dom.Attributes} marks
 * @param {string} text
 */
export function fitted(selector, marks, text) {
  const node = el(selector, marks, text);
  node.style.setProperty("--length", String(text.length));
  return node;
}

/**
 * A figure whose value is fitted likewise.
 * @param {string} caption
 * @param {string} text
 * @param {string} name
 */
export function amountFigure(caption, text, name) {
  const node = figure(caption, text, name);
  node.style.setProperty("--length", String(text.length));
  return node;
}
