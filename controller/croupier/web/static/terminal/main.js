import { BankPanel } from "../shared/bank.js";
import { closeDialog, refreshDialog } from "../shared/dialog.js";
import { el, paint, svg } from "../shared/dom.js";
import { brand, follow, languageButton, position } from "../shared/frame.js";
import { button, listenToKeys } from "../shared/keys.js";
import { askRoad, ROAD_NAMES, Road } from "../shared/roads.js";
import { Session } from "../shared/session.js";
import { countdown, resultOnShow, Stage } from "../shared/stage.js";
import { Table } from "../shared/table.js";
import { Tableaux } from "../shared/tableaux.js";
import { t } from "../shared/words.js";
import { announce, conditions, Figures } from "./account.js";
import { Betting } from "./betting.js";
import { Messages } from "./messages.js";
import { Questions } from "./questions.js";
import { Seat } from "./seat.js";
import { showHistory, showMenu } from "./sheets.js";
import { arrivedAfterAll, neverAnswered, refused } from "./wording.js";

const ARRIVED = "arrived";
const ICONS = {
  history: "M12 7v5l3.5 2M21 12a9 9 0 1 1-18 0a9 9 0 0 1 18 0",
  menu: "M4 6.5h16M4 12h16M4 17.5h16",
};

const session = new Session("terminal");
const table = new Table("/terminal/socket", () => session.ensure());
const messages = new Messages();
/** @type {Seat} */
const seat = new Seat(table, session, {
  changed: render,
  newPlayer,
  stated: (now, before) => announce(table, seat, messages, now, before),
  answered,
  abandoned: (sent) => messages.add("warning", () => neverAnswered(table, sent)),
});
const betting = new Betting(table, seat, messages, render);
const questions = new Questions(table, seat, render);
const figures = new Figures();
const stage = new Stage(table);
const bank = new BankPanel();
const tableaux = new Tableaux(["bead_plate", "big_road"]);
const roads = ROAD_NAMES.map((name) => new Road(name));
const ask = el("section.road.ask");
const masthead = el(".masthead");
const tools = el(".tools");
const page = el(
  "main.terminal",
  el("header", masthead, el(".account.panel", figures.node, countdown(table)), tools),
  stage.node,
  bank.node,
  el(".records", el(".roads", ...roads.map((road) => road.node), ask), tableaux.node),
  messages.node,
  betting.spots.node,
  questions.node,
  betting.footer,
);

function render() {
  if (!table.known) return;
  const { state, board, status } = table;
  document.title = `${state.table} · ${seat.name}`;
  paint(masthead, [state.shoe, state.number, seat.name], () => [
    brand(state.table, seat.name),
    position(state),
  ]);
  paint(tools, null, () => [
    languageButton(),
    tool(t("History"), ICONS.history, () => showHistory(table, seat)),
    tool(t("Menu"), ICONS.menu, () => showMenu(table, session)),
  ]);
  figures.show(table, seat.statement);
  stage.node.classList.toggle("corrected", resultOnShow(state)?.status === "corrected");
  stage.show(state);
  for (const road of roads) road.show(board.roads);
  paint(ask, board.roads.ask, () => askRoad(board.roads));
  tableaux.show(board.tableaux);
  bank.show(state, status, seat.name);
  questions.show();
  betting.spots.node.hidden = !questions.node.hidden;
  betting.show();
  messages.show(conditions(table, seat));
  refreshDialog();
}

/**
 * @param {string} name
 * @param {string} outline
 * @param {() => unknown} press
 */
function tool(name, outline, press) {
  const icon = svg("svg", { viewBox: "0 0 24 24" }, svg("path", { d: outline }));
  return button(".tool", { press, "aria-label": name, title: name }, icon);
}

function newPlayer() {
  messages.remove(() => true);
  betting.reset();
  closeDialog();
}

/**
 * @param {import("./seat.js").Sent} sent
 * @param {Wire.Refusal} [error]
 */
function answered(sent, error) {
  if (error) {
    const credit = seat.statement?.available;
    const holds = () => error.code !== "insufficient-funds" || seat.statement?.available === credit;
    const kind = sent.interrupted ? "warning" : "refusal";
    messages.add(kind, () => refused(table, sent, error), { brief: true, holds });
    betting.giveBack(sent);
  } else {
    // The player has moved on, so "still stands" or "Placed" may no longer be true.
    messages.remove(({ kind, key }) => kind === "refusal" || key === ARRIVED);
    const life = { key: ARRIVED, brief: true };
    if (sent.interrupted) messages.add("info", () => arrivedAfterAll(table, sent), life);
  }
}

listenToKeys();
follow(table, page, render);
