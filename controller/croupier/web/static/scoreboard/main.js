import { BankPanel } from "../shared/bank.js";
import { el, paint } from "../shared/dom.js";
import { figure, follow, languageButton, position, tableBrand } from "../shared/frame.js";
import { limits, money } from "../shared/money.js";
import { wagerTitle } from "../shared/names.js";
import { askRoad, beadIcon, ROAD_NAMES, Road } from "../shared/roads.js";
import { Stage } from "../shared/stage.js";
import { Table } from "../shared/table.js";
import { Tableaux } from "../shared/tableaux.js";
import { t } from "../shared/words.js";

const LIMITS_TURN_MS = 8000;
const COUNTS = [
  ["banker", "Banker", "B"],
  ["player", "Player", "P"],
  ["tie", "Tie", "T"],
  ["banker_pair", "Banker Pair", null, "b"],
  ["player_pair", "Player Pair", null, "p"],
  ["natural", "Natural", null, "n"],
];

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
const page = el("main.scoreboard", top, stage.node, counts, nodes, ask, french, partial);

function render() {
  const { state, board, status } = table;
  document.title = `${state.table} · ${t("Scoreboard")}`;
  paint(masthead, [state.table, state.game, state.shoe, state.number], () => [
    tableBrand(state),
    position(state),
    languageButton(),
  ]);
  const figures = state.bank ? minimums(state.bank, board, status) : wagerLimits(board, status);
  paint(limitsBox, figures, () => figures.map((parts) => figure(...parts)));
  const amounts = figures.map(([, amount]) => amount);
  limitsBox.style.setProperty("--characters", amounts.join("").length || 1);
  bank.show(state, status);
  tableaux.show(board.tableaux);
  stage.show(state);
  paint(counts, board.counts, () => COUNTS.map((entry) => count(board.counts, ...entry)));
  for (const road of roads) road.show(board.roads);
  paint(ask, board.roads.ask, () => askRoad(board.roads));
  paint(partial, board.partial, () => board.partial && t("Earlier coups are not shown"));
}

function wagerLimits(board, status) {
  const wagers = wagersOnShow(Object.entries(board.wagers));
  return wagers.map(([name, wager]) => [wagerTitle(wager), limits(wager, status), name]);
}

function minimums({ minimum }, board, status) {
  const [{ min }] = Object.values(board.wagers);
  return [
    [t("Minimum bank"), money(minimum, status), "minimum-bank"],
    [t("Minimum stake"), money(min, status), "minimum-stake"],
  ];
}

/** The first wager's limits are always up. Those of the rest take turns. */
function wagersOnShow(wagers) {
  const rest = wagers.slice(1);
  const turn = Math.floor(performance.now() / LIMITS_TURN_MS) % Math.ceil(rest.length / 2);
  const first = Math.max(0, Math.min(turn * 2, rest.length - 2));
  return [...wagers.slice(0, 1), ...rest.slice(first, first + 2)];
}

function count(all, name, title, letter, flags) {
  const value = el("b", all[name] ?? 0);
  const words = t(table.state.bank ? title.replace("Player", "Ponte") : title);
  return el(".count", { "data-count": name }, beadIcon(letter, flags), el("span", words), value);
}

follow(table, page, render);
