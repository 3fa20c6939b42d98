// Every table on the broker, those in trouble first. A display and an office both show it.

import { el, paint } from "../shared/dom.js";
import { figure, showOffline } from "../shared/frame.js";
import { sayFault } from "../shared/messages.js";
import { Socket } from "../shared/socket.js";
import { inLanguage, t } from "../shared/words.js";
import { conditionOf, faultsOf, isLive, rank, safely } from "./condition.js";
import { tile } from "./tile.js";
import { sayWait } from "./waits.js";

/**
 * @typedef {object} Place
 * @property {HTMLAnchorElement} node
 * @property {HTMLElement} wait
 * @property {number} changes Counts the messages that could change its tile.
 */
/** @typedef {import("./condition.js").Heard & Place} Entry */
/**
 * @typedef {{ topic: "heartbeat", payload: { trouble: Wire.Device | null, now: number } }
 *   | { topic: `tables/${string}`, payload: import("./condition.js").Heard }} Frame
 */

// A browser cannot keep a thousand tiles up to date, and nobody could read them.
const TILES_AT_A_TIME = 60;
const SEARCH_FROM = 13;
const byId = new Intl.Collator("en", { numeric: true }).compare;

/** The floor's totals, for the page to put where it has room. */
export const counts = el(".counts");
const trouble = el("p.trouble", { role: "alert" });
const search = el("input.search", { type: "search", hidden: true, input: render });
const tiles = el(".tiles");
const rest = el(".rest");
/** @type {Map<string, Entry>} */
const tables = new Map();
/** The ids of each spelling, whatever their letter case. @type {Map<string, string[]>} */
const spellings = new Map();
/** The server's own, with its broker. @type {Wire.Device | null} */
let fault = null;
let now = 0;
let room = TILES_AT_A_TIME;

/** Each tile links to `/tables/<id>`. @param {string} socket */
export function overview(socket) {
  new Socket(socket, { heard: hear, lost: () => showOffline(true) }).connect();
  addEventListener("languagechange", render);
  return [trouble, search, el(".floor", tiles, rest)];
}

/** A heartbeat ends each batch of tiles. @param {Frame} frame */
function hear({ topic, payload }) {
  if (topic === "heartbeat") {
    ({ trouble: fault, now } = payload);
    showOffline(false);
    render();
    return;
  }
  const [, id] = topic.split("/");
  const table = tables.get(id) ?? enter(id);
  tables.set(id, { ...table, ...payload, changes: table.changes + 1, unreadable: false });
}

/** @param {string} id */
function enter(id) {
  spellings.set(id.toLowerCase(), [...namesakesOf(id), id]);
  return { id, node: el("a.tile.panel", { "data-table": id }), wait: el("p.wait"), changes: 0 };
}

/** @param {string} id */
function namesakesOf(id) {
  return spellings.get(id.toLowerCase())?.filter((other) => other !== id) ?? [];
}

/** @param {Entry} table */
function assess(table) {
  const condition = conditionOf(table);
  const faulty = isLive(condition) && table.status && faultsOf(table.status).length > 0;
  const since = table.since[condition] ?? now;
  return { table, condition, faulty, since, rank: rank(table, condition) };
}

/** @param {Entry} table */
function draw(table) {
  const { id, node, wait } = table;
  const condition = conditionOf(table);
  const namesakes = namesakesOf(id);
  paint(node, [condition, table.changes, namesakes], () => {
    node.href = inLanguage(`/tables/${id}`);
    node.dataset.condition = condition;
    return tile(table, condition, namesakes, wait);
  });
  const waited = sayWait(table, condition, now);
  paint(wait, waited, () => waited);
  return node;
}

function render() {
  const all = [...tables.values()]
    .map((table) => safely(table, assess))
    .sort((a, b) => a.rank - b.rank || a.since - b.since || byId(a.table.id, b.table.id));
  const [held, offline, unverified] = ["held", "offline", "unverified"].map(
    (wanted) => all.filter(({ condition }) => condition === wanted).length,
  );
  const faulty = all.filter((table) => table.faulty).length;
  paint(counts, [all.length, held, offline, unverified, faulty], () => [
    figure(t("Tables"), all.length, "tables"),
    figure(t("Held"), held, "held"),
    figure(t("Offline"), offline, "offline"),
    figure(t("Unverified"), unverified, "unverified"),
    figure(t("Faults"), faulty, "faulty"),
  ]);
  paint(trouble, fault, () => fault && `${t("The broker is out of reach.")} ${sayFault(fault)}`);
  search.hidden = all.length < SEARCH_FROM;
  search.placeholder = search.ariaLabel = t("Find a table or a dealer");
  const found = all.map(({ table }) => table).filter(isSought);
  arrange(found.slice(0, room).map((table) => safely(table, draw)));
  paint(rest, [all.length > 0, found.length, room], () => footer(all.length, found.length));
}

/** @param {Entry} table */
function isSought({ id, state }) {
  const wanted = search.value.trim().toLowerCase();
  const names = [id, typeof state?.dealer === "string" ? state.dealer : ""];
  return names.some((name) => name.toLowerCase().includes(wanted));
}

/** Moves only what is out of place, so that the focus and a press survive. @param {Element[]} nodes */
function arrange(nodes) {
  for (const node of [...tiles.children]) if (!nodes.includes(node)) node.remove();
  nodes.forEach((node, place) => {
    if (tiles.children[place] !== node) tiles.insertBefore(node, tiles.children[place] ?? null);
  });
}

/**
 * @param {number} heard
 * @param {number} found
 */
function footer(heard, found) {
  if (heard === 0) return el("p.note", t("No table has been heard yet."));
  if (found === 0) return el("p.note", t("Nothing was found."));
  const click = () => {
    room += TILES_AT_A_TIME;
    render();
  };
  const text = t("Show more ({count} left)", { count: found - room });
  return found > room && el("button", { type: "button", click }, text);
}
