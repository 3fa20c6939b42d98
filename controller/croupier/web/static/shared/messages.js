// The table's messages for people, worded from their `code` and `args`. One that the catalogue
// lacks, as from a table of another version, is shown in the English that it came with.

import { money } from "./money.js";
import { handLabel } from "./names.js";
import { fillIn, t, wordingOf } from "./words.js";

/** @typedef {{ code: string | null, args?: Wire.Args }} Coded */

const AMOUNTS = ["amount", "least", "most", "limit", "cagnotte"];

/**
 * @param {Wire.Refusal} refusal
 * @param {Wire.Status | null} [status] The table's, for its currency.
 */
export function sayRefusal(refusal, status) {
  if (refusal.code === "offline") return t("The table did not answer. Check the screen.");
  return say("refusal", refusal, status) ?? refusal.message;
}

/**
 * @param {Wire.Alert} alert
 * @param {Wire.Status | null} [status]
 */
export function sayAlert(alert, status) {
  return say("alert", alert, status) ?? say("hold", alert) ?? alert.text;
}

/** One of an office's. @param {Coded & { text: string }} alarm */
export function sayAlarm(alarm) {
  return say("alarm", alarm) ?? alarm.text;
}

/** @param {Wire.Hold} hold */
export function sayHold(hold) {
  return say("hold", hold) ?? hold.text;
}

/** @param {Wire.Device} device */
export function sayFault(device) {
  return say("fault", device) ?? device.detail;
}

/** What is announced first, and then what is to be done. @param {Wire.Prompt} prompt */
export function sayPrompt(prompt) {
  const order = say("prompt", prompt);
  if (order === undefined) return { calls: "", order: prompt.text };
  return { calls: prompt.calls.map((call) => say("call", call)).join(" "), order };
}

/**
 * @param {string} kind
 * @param {Coded} message
 * @param {Wire.Status | null} [status]
 * @returns {string | undefined}
 */
function say(kind, { code, args = {} }, status) {
  const wording = wordingOf([kind, code, args.case].filter(Boolean).join("/"));
  const names = wording?.match(/(?<=\{)\w+(?=\})/g) ?? [];
  if (wording === undefined || !names.every((name) => name in args)) return undefined;
  return fillIn(wording, (name) => worded(name, args, status));
}

/**
 * An argument's name tells what it is.
 * @param {string} name
 * @param {Wire.Args} args
 * @param {Wire.Status | null} [status]
 */
function worded(name, args, status) {
  const value = args[name];
  if (typeof value === "number") {
    return status && AMOUNTS.includes(name) ? money(value, status) : value;
  }
  if (name === "hand") return handLabel(value);
  if (name === "wager") return wordingOf(`wager/${value}`) ?? value;
  if (name === "hold" || name === "fault") {
    return say(name, { code: value, args: { ...args, case: "" } }, status) ?? value;
  }
  return value;
}
