// A supervisor's running of the table: closing and opening it, its chips, and the way to its limits.

import { askAmount } from "../shared/amount.js";
import { choose } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { sayRefusal } from "../shared/messages.js";
import { money } from "../shared/money.js";
import { t } from "../shared/words.js";
import { send, table } from "./context.js";
import { setLimits, withdrawNotices } from "./limits.js";
import { facts } from "./money/views.js";
import { refuse } from "./presses.js";
import { rule } from "./ruling.js";

export async function manageTable() {
  const period = (await askTable())?.period;
  if (!period) return;
  const takesSlips = period.has_chips && !period.closed;
  const items = [
    { text: t("Set limits"), value: setLimits },
    period.closed
      ? { text: t("Open the table"), value: openTable }
      : { text: t("Close the table"), value: closeTable },
    takesSlips && { text: t("Fill from the cage"), value: () => moveChips("chip_fill") },
    takesSlips && { text: t("Credit to the cage"), value: () => moveChips("chip_credit") },
    table.state.notices.length > 0 && {
      text: t("Withdraw the new limits"),
      value: withdrawNotices,
    },
  ].filter((item) => !!item);
  const before = () => period.has_chips && tray(period);
  const step = await choose({
    title: t("Limits and closing"),
    items,
    before,
    alive: whileAsItIs(),
  });
  await step?.();
}

export async function openTable() {
  const period = await unlessItMustWait();
  if (!period) return;
  const [title, alive] = [t("Open the table"), whileAsItIs()];
  const chips = period.has_chips ? await count(title, alive) : undefined;
  if (chips === null) return;
  const preview =
    chips !== undefined &&
    facts([
      [t("Opening count"), el("b", sum(chips))],
      [t("Last closing count"), sum(period.closing)],
    ]);
  const reasons = [t("Start of the day"), t("Demand"), t("On the manager's orders")];
  await rule({ type: "open_table", chips }, title, { alive, preview, reasons });
}

async function closeTable() {
  const period = await unlessItMustWait();
  if (!period) return;
  const [title, alive] = [t("Close the table"), whileAsItIs()];
  const chips = period.has_chips ? await count(title, alive) : undefined;
  if (chips === null) return;
  const question = { title, note: t("Drop"), least: 0, status: table.status, alive };
  const drop = chips === undefined ? undefined : await askAmount(question);
  if (drop === null) return;
  const preview =
    chips !== undefined &&
    facts([
      [t("Closing count"), el("b", sum(chips))],
      [t("Drop"), el("b", sum(drop ?? null))],
    ]);
  const reasons = [t("End of the day"), t("No players"), t("Equipment fault")];
  const ruling = { type: /** @type {const} */ ("close_table"), chips, drop };
  const done = await rule(ruling, title, { alive, preview, reasons });
  if (done && chips !== undefined) await manageTable(); // for the chip win
}

/** @param {"chip_fill" | "chip_credit"} type */
async function moveChips(type) {
  const title = type === "chip_fill" ? t("Fill from the cage") : t("Credit to the cage");
  const alive = whileAsItIs();
  const amount = await askAmount({ title, note: "", least: 1, status: table.status, alive });
  if (!amount) return;
  const reasons = [t("Checked with the slip"), t("To mend an earlier entry")];
  await rule({ type, amount }, `${title} · ${sum(amount)}`, { alive, reasons });
}

/**
 * Gives undefined if the tray is not counted, and null if the supervisor backs out.
 * @param {string} title
 * @param {() => boolean} alive
 */
async function count(title, alive) {
  const items = [
    { text: t("Count the chips"), value: "count" },
    { text: t("Without a count"), value: "none" },
  ];
  const way = await choose({ title, items, alive });
  if (way === "none") return undefined;
  const question = { title, note: t("Chips in the tray"), least: 0, status: table.status, alive };
  return way === null ? null : askAmount(question);
}

/** @param {Wire.PeriodView} period */
function tray(period) {
  const { status } = table;
  return facts([
    [t("Opening count"), sum(period.opening)],
    [
      t("Difference from the last closing"),
      period.difference !== 0 && el("b", money(period.difference, status, { signed: true })),
    ],
    [t("Fills"), sum(period.fills)],
    [t("Credits"), sum(period.credits)],
    [t("Closing count"), period.closed && sum(period.closing)],
    [t("Drop"), period.closed && sum(period.drop)],
    [t("Chip win"), period.closed && el("b", sum(period.win))],
  ]);
}

/** @param {number | null} amount */
function sum(amount) {
  return amount === null ? "–" : money(amount, table.status);
}

/** For as long as nobody else closes or opens the table. */
function whileAsItIs() {
  const { closed } = table.state;
  return () => table.online && table.state.closed === closed;
}

async function askTable() {
  const reply = await send({ type: "period" });
  if (!reply.error) return reply;
  refuse(sayRefusal(reply.error, table.status));
  return null;
}

/** So that nobody counts a tray for a ruling that the table would refuse. */
async function unlessItMustWait() {
  const reply = await askTable();
  if (!reply?.objection) return reply?.period;
  refuse(sayRefusal(reply.objection, table.status));
  return undefined;
}
