// A gaming day's report.

import { el } from "../../shared/dom.js";
import { figure } from "../../shared/frame.js";
import { wagerName } from "../../shared/names.js";
import { list, number, t } from "../../shared/words.js";
import { chart } from "../chart.js";
import { amount, dateAndMinute, dayName, fullDayName, minute, sum } from "../formats.js";
import { grid } from "../grid.js";
import { figureName, naming } from "../names.js";
import { anchor, badge, heading, hint, notice, section } from "../parts.js";
import { address, get, link, parameters } from "../server.js";
import { session } from "../session.js";

const GROUPINGS = ["table", "dealer", "seat", "wager", "hour"];
const HEADLINES = [
  "win",
  "theoretical_win",
  "chip_win",
  "staked",
  "drop",
  "credit_outstanding",
  "coups",
];
// Each of these is shown only on a day that has any. What qualifies the win stands beside it.
const BESIDE_THE_WIN = ["win_from_earlier_days", "win_changed_later", "lost_win", "lost_coups"];
const RARE = [...BESIDE_THE_WIN, "credit_adjusted", "fills", "credits", "chip_win"];
const CHARTED_MAX = 8;
const AWAITED_NAMED_MAX = 5;

const groupName = naming({
  table: () => t("Table"),
  dealer: () => t("Dealer"),
  seat: () => t("Seat"),
  wager: () => t("Wager"),
  hour: () => t("Hour"),
});

/** @returns {Promise<Dom.Child>} */
export async function dayPage() {
  /** @type {Office.Day} */
  const day = await get("/api/day", parameters);
  const bounds = `${dateAndMinute(day.starts)} – ${dateAndMinute(day.ends)} · ${session.zone} `;
  const state = day.closed ? badge(t("Day ended")) : badge(t("Still open"), "good");
  return [
    heading(fullDayName(day.day), [bounds, state], navigation(day)),
    cautions(day),
    day.totals.map((total) => [headlines(day, total), charts(day, total)]),
    el("section.panel", { "data-section": "rows" }, groupings(day), rows(day)),
    day.late.length > 0 && lateCorrections(day),
  ];
}

/**
 * @param {string} name
 * @param {Office.Row[]} rows
 */
function isShown(name, rows) {
  return !RARE.includes(name) || rows.some((row) => row.figures[name]);
}

/** @param {Office.Day} day */
function navigation({ day, before, after, today, by }) {
  const picker = el("input", {
    type: "date",
    value: day,
    required: true,
    "aria-label": t("Gaming day"),
  });
  const go = () =>
    picker.validity.valid && location.assign(link("/day", { day: picker.value, by }));
  // A date changes with each digit that is typed, so typing ends with Enter.
  let typing = false;
  picker.addEventListener("keydown", ({ key }) => {
    typing = key !== "Enter";
    if (!typing) go();
  });
  picker.addEventListener("pointerdown", () => {
    typing = false;
  });
  picker.addEventListener("change", () => typing || go());
  /** @type {(to: string, text: string, sign: string) => Dom.Child} */
  const step = (to, text, sign) =>
    el("a.button", { href: link("/day", { day: to, by }), "aria-label": text, title: text }, sign);
  return [
    step(before, t("The day before"), "‹"),
    picker,
    step(after, t("The day after"), "›"),
    day !== today && anchor("/day", { by }, t("Today"), ".button"),
  ];
}

/** What the figures lack, or leave out. @param {Office.Day} day */
function cautions({ awaited, totals }) {
  const tables = Object.entries(awaited).map(([table, at]) =>
    el(
      "li",
      at
        ? t("{table} has not been read since {time}.", { table, time: dateAndMinute(at) })
        : t("{table} is still being read.", { table }),
    ),
  );
  const lost = totals.some(({ figures }) => figures.lost_coups || figures.lost_win);
  return [
    tables.length > 0 &&
      notice(
        "caution",
        el(
          "details",
          { open: tables.length <= AWAITED_NAMED_MAX },
          el(
            "summary",
            t("The figures may lack play. Tables awaited: {count}", { count: tables.length }),
          ),
          el("ul", tables),
        ),
      ),
    lost &&
      notice(
        "caution",
        t("A table's journal has lost some of this day's play. It still counts here."),
        " ",
        anchor("/journals", {}, t("Journals")),
      ),
  ];
}

/**
 * @param {Office.Day} day
 * @param {Office.Row} row
 * @param {string} name
 */
function shown({ counts }, row, name) {
  const value = row.figures[name];
  return value !== null && counts.includes(name) ? number(value) : amount(value, row);
}

/** @type {(day: Office.Day, row: Office.Row, name: string) => Dom.Child} */
const signed = (day, row, name) =>
  el("span", { "data-sign": Math.sign(row.figures[name] ?? 0) }, shown(day, row, name));

/**
 * @param {Office.Day} day
 * @param {Office.Row} total
 */
function headlines(day, total) {
  const figures = HEADLINES.filter((name) => name in total.figures && isShown(name, [total])).map(
    (name) => {
      const unit = !day.counts.includes(name) && el("small", total.currency);
      return figure(figureName(name), [signed(day, total, name), " ", unit], name);
    },
  );
  return el(".headlines", { "data-currency": total.currency }, figures);
}

/**
 * @param {Office.Day} day
 * @param {Office.Row} total
 */
function charts(day, total) {
  /** @param {Office.Row} row */
  const isOwn = (row) => row.currency === total.currency && row.minor_digits === total.minor_digits;
  /** @type {(label: string, row: Office.Row | undefined, names: string[]) => import("../chart.js").Group} */
  const group = (label, row, names) => {
    /** @param {string} name */
    const unit = (name) => (day.counts.includes(name) ? 1 : 10 ** total.minor_digits);
    const said = names.map((name) => `${figureName(name)} ${row ? shown(day, row, name) : 0}`);
    const values = names.map((name) => (row?.figures[name] ?? 0) / unit(name));
    return { label, values, text: `${label} · ${list(said, "unit")}` };
  };
  const hours = new Map(day.hourly.filter(isOwn).map((row) => [row.name, row]));
  /** @param {string[]} names */
  const hourly = (names) => day.hours.map((at) => group(minute(at), hours.get(at), names));
  // A table that plays with chips knows no stakes.
  if (!total.figures.staked) {
    return el(".charts", chart(t("Coups by hour"), [figureName("coups")], hourly(["coups"])));
  }
  const wins = ["win", "theoretical_win"];
  const busiest = day.rows
    .filter((row) => isOwn(row) && row.figures.staked)
    .toSorted((one, other) => Number(other.figures.staked) - Number(one.figures.staked))
    .slice(0, CHARTED_MAX)
    .map((row) => group(rowName(day, row), row, wins));
  const title = day.by === "hour" ? t("Win by hour") : t("Win, where most was staked");
  return el(
    ".charts",
    chart(`${t("Staked by hour")} · ${total.currency}`, [figureName("staked")], hourly(["staked"])),
    chart(title, wins.map(figureName), day.by === "hour" ? hourly(wins) : busiest),
  );
}

/** @param {Office.Day} day */
function groupings({ day, by }) {
  const tabs = GROUPINGS.map((each) =>
    el(
      "a",
      { href: link("/day", { day, by: each }), "aria-current": each === by && "page" },
      groupName(each),
    ),
  );
  const file = address("/api/day.csv", { day, by });
  return el(
    ".toolbar",
    el("nav.tabs", tabs),
    el("a.button", { href: file, download: true }, t("Export for a spreadsheet")),
  );
}

/**
 * @param {Office.Day} day
 * @param {Office.Row} row
 */
function rowName({ by }, { name }) {
  if (name === null) return t("Nobody");
  if (by === "hour") return minute(name);
  return by === "wager" ? wagerName(name) : name;
}

/** @param {Office.Day} day */
function rows(day) {
  const names = day.columns
    .filter((name) => !BESIDE_THE_WIN.includes(name))
    .flatMap((name) => (name === "theoretical_win" ? [name, ...BESIDE_THE_WIN] : name))
    .filter((name) => isShown(name, day.rows));
  return grid(
    [
      {
        name: "name",
        title: groupName(day.by),
        key: (row) => (day.by === "hour" ? row.name : rowName(day, row)),
        cell: (row) => (day.totals.includes(row) ? t("Total") : rowName(day, row)),
      },
      day.totals.length > 1 && {
        name: "currency",
        title: t("Currency"),
        key: (row) => row.currency,
        cell: (row) => row.currency,
      },
      ...names.map((name) => ({
        name,
        title: figureName(name),
        numeric: true,
        key: (/** @type {Office.Row} */ row) => row.figures[name],
        cell: (/** @type {Office.Row} */ row) => signed(day, row, name),
      })),
    ],
    day.rows,
    { totals: day.totals, empty: t("The archive has no play on that day.") },
  );
}

/** @param {Office.Day} day */
function lateCorrections({ late }) {
  return section(
    "late",
    t("Corrections after a day's end"),
    hint(t("They leave a day's win as it was, and have columns of their own.")),
    grid(
      [
        { name: "table", title: t("Table"), cell: (row) => row.table },
        {
          name: "coup",
          title: t("Coup"),
          cell: ({ id, shoe, number }) =>
            anchor("/coup", { record: id }, t("Shoe {shoe}, coup {number}", { shoe, number })),
        },
        {
          name: "status",
          title: t("Result"),
          cell: (row) => (row.status === "void" ? t("Void") : t("Corrected")),
        },
        { name: "dealt", title: t("Dealt on"), cell: (row) => dayName(row.dealt_on) },
        { name: "changed", title: t("Changed on"), cell: (row) => dayName(row.corrected_on) },
        {
          name: "change",
          title: t("Change to the win"),
          numeric: true,
          cell: (row) => sum(row.change, row, true),
        },
      ],
      late,
    ),
  );
}
