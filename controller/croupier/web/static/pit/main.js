// Every table on the broker, those in trouble first.

import { el, paint } from "../shared/dom.js";
import { brand, figure, languageButton, mount, showOffline } from "../shared/frame.js";
import { sayFault } from "../shared/messages.js";
import { SILENCE_MS, Socket } from "../shared/socket.js";
import { inLanguage, t } from "../shared/words.js";
import { conditionOf, faultsOf, isLive, rank } from "./condition.js";
import { tile } from "./tile.js";

/**
 * @typedef {object} Place
 * @property {HTMLAnchorElement} node
 * @property {number} beatAt
 * @property {number} news Counts the messages that could change its tile.
 */
/** @typedef {import("./condition.js").Heard & Place} Entry */
/**
 * @typedef {{ topic: "heartbeat", payload: { trouble: Wire.Device | null } }
 *   | { topic: `tables/${string}`, payload: object }} Frame
 */

const REDRAW_MS = 200;
const masthead = el("header.masthead");
const trouble = el("p.trouble", { role: "alert" });
const floor = el(".floor");
/** @type {Map<string, Entry>} */
const tables = new Map();
/** The ids of each spelling, whatever their letter case. @type {Map<string, string[]>} */
const spellings = new Map();
/** The display's own, with its broker. @type {Wire.Device | null} */
let fault = null;

/** @param {Frame} frame */
function hear({ topic, payload }) {
  if (topic === "heartbeat") {
    fault = payload.trouble;
    showOffline(false);
    return;
  }
  const [, id, kind] = topic.split("/");
  const table = tables.get(id) ?? enter(id);
  if (kind === "heartbeat") table.beatAt = performance.now();
  else Object.assign(table, { [kind]: payload, news: table.news + 1, unreadable: false });
}

/** @param {string} id */
function enter(id) {
  const node = el("a.tile.panel", { "data-table": id });
  const table = { id, node, beatAt: Number.NEGATIVE_INFINITY, news: 0 };
  tables.set(id, table);
  spellings.set(id.toLowerCase(), [...namesakesOf(id), id]);
  return table;
}

/** @param {string} id */
function namesakesOf(id) {
  return spellings.get(id.toLowerCase())?.filter((other) => other !== id) ?? [];
}

/** @param {Entry} table */
function draw(table) {
  const { id, node } = table;
  const condition = conditionOf(table, performance.now() - table.beatAt < SILENCE_MS - REDRAW_MS);
  const namesakes = namesakesOf(id);
  paint(node, [condition, table.news, namesakes], () => {
    node.href = inLanguage(`/tables/${id}`);
    node.dataset.condition = condition;
    return tile(table, condition, namesakes);
  });
  const faulty = isLive(condition) && table.status && faultsOf(table.status).length > 0;
  return { id, node, condition, faulty, rank: rank(table, condition) };
}

/** One table's bad message must not take the others off the screen. @param {Entry} table */
function drawSafely(table) {
  try {
    return draw(table);
  } catch (error) {
    console.warn(table.id, error);
    table.unreadable = true;
    return draw(table);
  }
}

function render() {
  const all = [...tables.values()]
    .map(drawSafely)
    .sort(
      (one, other) =>
        one.rank - other.rank || one.id.localeCompare(other.id, "en", { numeric: true }),
    );
  const [held, offline] = ["held", "offline"].map(
    (wanted) => all.filter(({ condition }) => condition === wanted).length,
  );
  const faulty = all.filter((table) => table.faulty).length;
  document.title = t("Pit overview");
  paint(masthead, [all.length, held, offline, faulty], () => [
    brand(t("Pit overview"), "Croupier"),
    figure(t("Tables"), all.length, "tables"),
    figure(t("Held"), held, "held"),
    figure(t("Offline"), offline, "offline"),
    figure(t("Faults"), faulty, "faulty"),
    languageButton(),
  ]);
  paint(trouble, fault, () => fault && `${t("The broker is out of reach.")} ${sayFault(fault)}`);
  paint(
    floor,
    all.map(({ id }) => id),
    () =>
      all.length > 0
        ? all.map(({ node }) => node)
        : el("p.note", t("No table has been heard yet.")),
  );
}

mount(el("main.pit", masthead, trouble, floor));
setInterval(render, REDRAW_MS);
new Socket("/socket", { heard: hear, lost: () => showOffline(true) }).connect();
