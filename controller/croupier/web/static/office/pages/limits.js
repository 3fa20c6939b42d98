// A table's limits: those in force, those announced, and a manager's new ones.

import { el, paint } from "../../shared/dom.js";
import { duration, limitsInForce } from "../../shared/limits.js";
import { NO_MAXIMUM } from "../../shared/money.js";
import { t } from "../../shared/words.js";
import { amount } from "../formats.js";
import { grid } from "../grid.js";
import { amountInput, orderForm } from "../inputs.js";
import { field, hint, section } from "../parts.js";
import { isManager } from "../session.js";

/** @typedef {import("./table.js").Known} Known */

/**
 * @param {Known} table
 * @param {import("../orders.js").Orders} orders
 * @returns {import("./table.js").Panel}
 */
export function limitsPanel(table, orders) {
  const { status } = table;
  const rows = Object.entries(limitsInForce(table)).map(([name, { title }]) => ({
    name,
    title,
    now: el("span"),
    coming: el("span"),
    min: amountInput(
      { name: `${name}-min`, "aria-label": `${title} · ${t("New minimum")}` },
      status,
    ),
    max: amountInput(
      { name: `${name}-max`, "aria-label": `${title} · ${t("New maximum")}` },
      status,
    ),
  }));
  const list = grid(
    [
      { name: "wager", title: t("Wager"), cell: (row) => row.title },
      { name: "now", title: t("In force"), cell: (row) => row.now },
      { name: "coming", title: t("Announced"), cell: (row) => row.coming },
      isManager && {
        name: "min",
        title: t("New minimum"),
        numeric: true,
        cell: (row) => row.min.node,
      },
      isManager && {
        name: "max",
        title: t("New maximum"),
        numeric: true,
        cell: (row) => row.max.node,
      },
    ],
    rows,
  );
  const minutes = el("input", { name: "notice", type: "number", step: "any" });
  const read = () => {
    const asked = rows.filter(
      ({ min, max }) => min.read() !== undefined || max.read() !== undefined,
    );
    return {
      wagers: Object.fromEntries(
        asked.map(({ name, min, max }) => [name, { min: min.read(), max: max.read() }]),
      ),
      notice_seconds: minutes.value ? Math.round(minutes.valueAsNumber * 60) : undefined,
    };
  };
  const above = [
    list,
    hint(t("An empty field stays as it is. To withdraw a notice, give the limits in force.")),
  ];
  const fields = field(t("Notice, in minutes"), minutes);
  const content = isManager
    ? orderForm(
        orders,
        { name: "limits", above, fields, buttons: [["set_limits", t("Change the limits")]] },
        read,
      )
    : list;

  /** @param {Wire.Limits} limits */
  const range = ({ min, max }) =>
    `${amount(min, status)} – ${max < NO_MAXIMUM ? amount(max, status) : "∞"}`;
  /** @param {Known} latest */
  const update = (latest) => {
    minutes.min = minutes.placeholder = String(Math.ceil(latest.board.notice_seconds / 60));
    const inForce = limitsInForce(latest);
    for (const { name, now, coming } of rows) {
      const limits = inForce[name];
      const notice = latest.state.notices.find(({ wagers }) => Object.hasOwn(wagers, name));
      const when = notice?.seconds_left ? duration(notice.seconds_left) : t("Next coup");
      paint(now, limits, () => range(limits));
      paint(coming, notice ?? null, () =>
        notice ? [el("b", range(notice.wagers[name])), hint(when)] : "–",
      );
    }
  };
  return { node: section("limits", `${t("Limits")} · ${status.currency}`, content), update };
}
