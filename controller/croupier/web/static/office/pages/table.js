// One table: how it stands, its limits and its chips, and a manager's controls.

import { conditionOf, safely } from "../../pit/condition.js";
import { tile } from "../../pit/tile.js";
import { sayWait } from "../../pit/waits.js";
import { el, paint } from "../../shared/dom.js";
import { t } from "../../shared/words.js";
import { Orders } from "../orders.js";
import { anchor, fill, heading } from "../parts.js";
import { get, keepDoing } from "../server.js";
import { limitsPanel } from "./limits.js";
import { periodPanel } from "./period.js";

/** @typedef {import("../../pit/condition.js").Heard & { now: number, board: Wire.Board | null }} Summary */
/** @typedef {{ id: string, status: Wire.Status, state: Wire.State, board: Wire.Board }} Known */
/** @typedef {{ node: Dom.Child, update: (table: Known) => void }} Panel */

const REFRESH_MS = 1000;

/** @returns {Promise<Dom.Child>} */
export async function tablePage() {
  const id = location.pathname.split("/")[2];
  const summary = el(".tile.panel");
  const links = el(".tools");
  /** @type {Known | undefined} */
  let known;
  /** @type {Panel[]} */
  let panels = [];
  const orders = new Orders(
    id,
    () => known,
    () => refresh().catch(() => null),
  );

  async function refresh() {
    safely(await get(`/api/tables/${id}`), show);
  }

  /** @param {Summary} table */
  function show(table) {
    const condition = conditionOf(table);
    const { status, state, board } = table;
    summary.dataset.condition = condition;
    const wait = el("p.wait", sayWait(table, condition, table.now));
    fill(summary, tile(table, condition, [], wait));
    const held = condition === "held" ? state?.hold?.coup : null;
    paint(links, held, () => [
      held &&
        anchor("/coup", { table: id, coup: held }, t("Review the held coup"), ".button.primary"),
      anchor("/review", { table: id }, t("Coups at this table"), ".button"),
      anchor("/journals", { table: id }, t("Journal"), ".button"),
    ]);
    // A released table has no notices, and takes none of these commands.
    if (table.unreadable || !(status && state?.notices && board)) return;
    const latest = { id, status, state, board };
    known = latest;
    const layout = [Object.keys(board.wagers), board.betting, status.currency, status.minor_digits];
    paint(orders.controls, layout, () => {
      panels = [limitsPanel(latest, orders), periodPanel(latest, orders)];
      return panels.map(({ node }) => node);
    });
    for (const panel of panels) panel.update(latest);
  }

  await keepDoing(refresh, REFRESH_MS);
  return [heading(id, null, links), orders.outcome, el(".side-by-side", summary, orders.controls)];
}
