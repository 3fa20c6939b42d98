// The cards, the result and one road, to lay over a stream's video. While its table is away it
// shows nothing, as viewers can do nothing about that.

import { el, paint } from "../shared/dom.js";
import { banner, markGame, position, showSimulated, tableBrand } from "../shared/frame.js";
import { followLook } from "../shared/house.js";
import { Road } from "../shared/roads.js";
import { Stage } from "../shared/stage.js";
import { Table } from "../shared/table.js";
import { unheardPanel, whereabouts } from "../shared/whereabouts.js";
import { t } from "../shared/words.js";
import { delay } from "./delay.js";
import { optionsOf } from "./options.js";

const trouble = el(".trouble", { role: "alert" });
const options = optionsOf(new URL(location.href));
document.title = t("Overlay");
document.body.append(banner, trouble);
if ("complaint" in options) {
  trouble.append(el(".panel", el("p", options.complaint)));
} else {
  start(options);
}

/** @param {{ delayMs: number, road: string | null }} options */
function start({ delayMs, road }) {
  const table = new Table(`${location.pathname}/socket`);
  const stage = new Stage(table);
  const masthead = el("header.masthead.panel");
  const roads = el(".chosen-roads.panel", { hidden: !road });
  const page = el("main.overlay", { hidden: true }, masthead, stage.node, roads);
  const showRoads = road ? roadsIn(roads, road) : null;

  const render = () => {
    // Only an id that has never worked is worth a word over the video.
    const unknown = table.known ? null : hint();
    paint(trouble, unknown, () => unknown?.unheard && unheardPanel(unknown));
    if (table.status) showSimulated(table.status.simulated);
    page.hidden = !table.online;
    if (page.hidden) return;
    const { state, board } = table;
    markGame(state);
    paint(masthead, [state.table, state.game, state.shoe, state.number], () => [
      tableBrand(state),
      position(state),
    ]);
    stage.show(state);
    showRoads?.(board);
  };
  const hint = whereabouts(table, render);
  document.body.append(page);
  table.addEventListener("change", render);
  addEventListener("languagechange", render);
  followLook(table);
  delay(table, delayMs);
  table.socket.connect();
}

/**
 * Gives a function that draws the table's road or, in Banque, each tableau's.
 * @param {HTMLElement} box
 * @param {string} name
 */
function roadsIn(box, name) {
  /** @type {Road[]} */
  let drawn = [];
  /** @param {Wire.Board} board */
  return ({ roads, tableaux }) => {
    const sides = Object.keys(tableaux).sort(); // left, then right
    paint(box, sides, () => {
      drawn = sides.length > 0 ? sides.map((side) => new Road(name, side)) : [new Road(name)];
      return drawn.map(({ node }) => node);
    });
    for (const road of drawn) road.show(road.side ? tableaux[road.side].roads : roads);
  };
}
