// How a table is doing, in one word, and how soon the pit should look at it.

import { label } from "../shared/names.js";
import { t } from "../shared/words.js";

/**
 * What has been heard of one table. It may run another version, or be no controller at all.
 * @typedef {object} Heard
 * @property {string} id
 * @property {Wire.Status | null} status
 * @property {Wire.State | null} state Without its cards and offers.
 * @property {boolean} beating Whether its heartbeats are coming.
 * @property {number | null} per_hour
 * @property {Record<string, number | null | undefined>} since When each wait began, by the server's clock.
 * @property {string | null} remark Why an office cannot read its history.
 * @property {boolean} [unreadable] Its last `status` or `state` could not be shown.
 */

/** @type {Record<string, () => string>} */
const NAMES = {
  unreadable: () => t("Not understood"),
  faulty: () => t("Fault"),
  "no-betting": () => t("No bets"),
  unverified: () => t("Unverified"),
  closed: () => t("Closed"),
  paused: () => t("Paused"),
};
const TROUBLES = [
  "held",
  "offline",
  "unverified",
  "unreadable",
  "faulty",
  "no-betting",
  "starting",
];
const ORDER = [...TROUBLES, "alerted", "paused", "playing", "closed", "stopped"];

/**
 * The table's phase, unless there is something worse to say.
 * @param {Heard} table
 * @returns {string}
 */
export function conditionOf({ status, state, beating, since, unreadable }) {
  if (unreadable) return "unreadable";
  if (status?.state === "stopped") return "stopped";
  if (!beating || status?.state !== "online" || !state) return "offline";
  if (typeof state.phase !== "string") return "unreadable";
  if (state.phase === "held") return "held";
  if ("unverified" in since && !state.closed) return "unverified";
  if (faultsOf(status).length > 0) return "faulty";
  if (Object.values(status.devices).some((each) => each.state === "starting")) return "starting";
  if (state.closed) return "closed";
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
export function rank({ state, remark }, condition) {
  const alerted =
    isLive(condition) && !TROUBLES.includes(condition) && (remark || state?.alerts.length);
  const place = ORDER.indexOf(alerted ? "alerted" : condition);
  return place < 0 ? ORDER.indexOf("playing") : place;
}

/**
 * One table's bad message must not take the others off the screen.
 * @template {Heard} Table
 * @template Made
 * @param {Table} table
 * @param {(table: Table) => Made} work
 */
export function safely(table, work) {
  try {
    return work(table);
  } catch (error) {
    console.warn(table.id, error);
    table.unreadable = true;
    return work(table);
  }
}
