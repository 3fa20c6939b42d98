import { BankPanel } from "../shared/bank.js";
import { el, paint } from "../shared/dom.js";
import { figure, follow, languageButton, position, tableBrand } from "../shared/frame.js";
import { limitsInForce, NoticeLine } from "../shared/limits.js";
import { limits, money, NO_MAXIMUM } from "../shared/money.js";
import { handLabel } from "../shared/names.js";
import { askRoad, beadIcon, ROAD_NAMES, Road } from "../shared/roads.js";
import { Stage } from "../shared/stage.js";
import { Table } from "../shared/table.js";
import { Tableaux } from "../shared/tableaux.js";
import { number, t } from "../shared/words.js";

/** @typedef {[title: string, amount: string, name: string]} Limit */

const LIMITS_TURN_MS = 8000;

// A controller serves this page at /scoreboard, and a display at /tables/<id>.
const table = new Table(`${location.pathname}/socket`);
const stage = new Stage(table);
const roads = ROAD_NAMES.map((name) => new Road(name));
const masthead = el("header.masthead");
const limitsBox = el(".limits");
const counts = el("section.counts.panel");
const ask = el("section.road.ask");
const partial = el(".partial.caption");
const nodes = roads.map((road) => road.node);
const top = el(".top", masthead, limitsBox);
const bank = new BankPanel();
const tableaux = new Tableaux();
const french = [bank.node, tableaux.node];
const notice = new NoticeLine();
const page = el(
  "main.scoreboard",
  top,
  stage.node,
  counts,
  nodes,
  ask,
  french,
  partial,
  notice.node,
);

function render() {
  const { state, board, status } = table;
  document.title = `${state.table} · ${t("Scoreboard")}`;
  paint(masthead, [state.table, state.game, state.shoe, state.number], () => [
    tableBrand(state),
    position(state),
    languageButton(),
  ]);
  const figures = limitsOnShow();
  paint(limitsBox, figures, () => figures.map((parts) => figure(...parts)));
  const amounts = figures.map(([, amount]) => amount);
  limitsBox.style.setProperty("--characters", String(amounts.join("").length || 1));
  bank.show(state, status);
  tableaux.show(board.tableaux);
  stage.show(state);
  notice.show(table);
  paint(counts, [board.counts, state.game], () => countRows(board.counts, Boolean(state.bank)));
  for (const road of roads) road.show(board.roads);
  paint(ask, board.roads.ask, () => askRoad(board.roads));
  paint(partial, board.partial, () => board.partial && t("Earlier coups are not shown"));
}

/** @returns {Limit[]} */
function limitsOnShow() {
  const { status } = table;
  const all = limitsInForce(table);
  const { bank, ...wagers } = all;
  const stakes = Object.values(wagers);
  const alike = stakes.every(({ min }) => min === stakes[0].min);
  if (bank && alike && Object.values(all).every(({ max }) => max === NO_MAXIMUM)) {
    return [
      [t("Minimum bank"), money(bank.min, status), "minimum-bank"],
      [t("Minimum stake"), money(stakes[0].min, status), "minimum-stake"],
    ];
  }
  const shown = wagersOnShow(Object.entries(all));
  return shown.map(([name, each]) => [each.title, limits(each, status), name]);
}

/**
 * The first wager's limits are always up. Those of the rest take turns.
 * @template Wager
 * @param {Wager[]} wagers
 */
function wagersOnShow(wagers) {
  const rest = wagers.slice(1);
  const turn = Math.floor(performance.now() / LIMITS_TURN_MS) % Math.ceil(rest.length / 2);
  const first = Math.max(0, Math.min(turn * 2, rest.length - 2));
  return [...wagers.slice(0, 1), ...rest.slice(first, first + 2)];
}

/**
 * @param {Wire.Board["counts"]} all
 * @param {boolean} french
 */
function countRows(all, french) {
  /** @type {(name: string, title: string, icon: Element) => Element} */
  const row = (name, title, icon) =>
    el(".count", { "data-count": name }, icon, el("span", title), el("b", number(all[name] ?? 0)));
  return [
    row("banker", handLabel("banker"), beadIcon("B")),
    row("player", handLabel("player"), beadIcon("P")),
    row("tie", t("Tie"), beadIcon("T")),
    row("banker_pair", t("Banker Pair"), beadIcon(null, "b")),
    row("player_pair", french ? t("Ponte Pair") : t("Player Pair"), beadIcon(null, "p")),
    row("natural", t("Natural"), beadIcon(null, "n")),
  ];
}

follow(table, page, render);
