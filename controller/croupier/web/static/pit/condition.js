// How a table is doing, in one word, and how soon the pit should look at it.

import { label } from "../shared/names.js";
import { t } from "../shared/words.js";

/**
 * What has been heard of one table. It may run another version, or be no controller at all.
 * @typedef {object} Heard
 * @property {string} id
 * @property {Wire.Status} [status]
 * @property {Wire.State} [state]
 * @property {{ per_hour: number }} [pace]
 * @property {boolean} [unreadable] Its last `status` or `state` could not be shown.
 */

/** @type {Record<string, () => string>} */
const NAMES = {
  unreadable: () => t("Not understood"),
  faulty: () => t("Fault"),
  "no-betting": () => t("No bets"),
  paused: () => t("Paused"),
};
const TROUBLES = ["held", "offline", "unreadable", "faulty", "no-betting", "starting"];
const IDLE = ["paused", "stopped"];
const ORDER = [...TROUBLES, "alerted", ...IDLE];

/**
 * The table's phase, unless there is something worse to say.
 * @param {Heard} table
 * @param {boolean} beating Whether its heartbeats are coming.
 * @returns {string}
 */
export function conditionOf({ status, state, unreadable }, beating) {
  if (unreadable) return "unreadable";
  if (status?.state === "stopped") return "stopped";
  if (!beating || status?.state !== "online" || !state) return "offline";
  if (typeof state.phase !== "string") return "unreadable";
  if (state.phase === "held") return "held";
  if (faultsOf(status).length > 0) return "faulty";
  if (Object.values(status.devices).some((each) => each.state === "starting")) return "starting";
  return ["no-betting", "paused"].includes(state.prompt.code) ? state.prompt.code : state.phase;
}

/** The devices at fault, each with its name. @param {Wire.Status} status */
export function faultsOf({ devices }) {
  return Object.entries(devices).filter(([, { state }]) => !["ok", "starting"].includes(state));
}

/** Whether what the table last said can be taken as true now. @param {string} condition */
export function isLive(condition) {
  return !["offline", "stopped", "unreadable"].includes(condition);
}

/** @param {string} condition */
export function sayCondition(condition) {
  return Object.hasOwn(NAMES, condition) ? NAMES[condition]() : label(condition);
}

/**
 * The lowest comes first.
 * @param {Heard} table
 * @param {string} condition
 */
export function rank({ state }, condition) {
  const alerted = isLive(condition) && !TROUBLES.includes(condition) && state?.alerts.length;
  const place = ORDER.indexOf(alerted ? "alerted" : condition);
  return place < 0 ? ORDER.length : place;
}
