// A table of rows that sorts by any column, and shows a long list a part at a time.

import { el } from "../shared/dom.js";
import { language, t } from "../shared/words.js";
import { fill, hint } from "./parts.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} name
 * @property {string} title
 * @property {(row: Row) => Dom.Child} cell
 * @property {(row: Row) => string | number | null} [key] Without it, the column does not sort.
 * @property {boolean} [numeric]
 */

const ROWS_AT_A_TIME = 200;
const collator = new Intl.Collator(language(), { numeric: true });

/**
 * @template Row
 * @param {(Column<Row> | false)[]} wanted
 * @param {Row[]} rows
 * @param {{ totals?: Row[], empty?: string, room?: number }} [options]
 */
export function grid(wanted, rows, { totals = [], empty, room = ROWS_AT_A_TIME } = {}) {
  if (rows.length === 0) return hint(empty ?? t("Nothing was found."));
  const columns = wanted.filter((column) => column !== false);
  const [body, rest] = [el("tbody"), el(".rest")];
  const heads = columns.map((column, place) =>
    el(
      "th",
      { scope: "col", ...marks(column) },
      column.key
        ? el("button", { type: "button", click: () => sortBy(place) }, column.title)
        : column.title,
    ),
  );
  let sorted = rows;

  /** @param {Row} row */
  const line = (row) =>
    el(
      "tr",
      columns.map((column) => el("td", marks(column), column.cell(row))),
    );

  function draw() {
    fill(body, sorted.slice(0, room).map(line));
    const click = () => {
      room += ROWS_AT_A_TIME;
      draw();
    };
    const text = t("Show more ({count} left)", { count: rows.length - room });
    fill(rest, rows.length > room && el("button", { type: "button", click }, text));
  }

  /** Figures start with the largest, and names with the first. @param {number} place */
  function sortBy(place) {
    const [{ key, numeric }, head] = [columns[place], heads[place]];
    const rising = head.ariaSort ? head.ariaSort === "descending" : !numeric;
    for (const other of heads) other.ariaSort = null;
    head.ariaSort = rising ? "ascending" : "descending";
    sorted = rows.toSorted((a, b) => compare(key?.(a), key?.(b)) * (rising ? 1 : -1));
    draw();
  }

  draw();
  const table = el("table", el("thead", el("tr", heads)), body, el("tfoot", totals.map(line)));
  return [el(".data-grid", { tabindex: 0 }, table), rest];
}

/** @param {{ name: string, numeric?: boolean }} column */
function marks({ name, numeric }) {
  return { "data-column": name, class: numeric && "numeric" };
}

/**
 * @param {string | number | null | undefined} one
 * @param {string | number | null | undefined} other
 */
function compare(one, other) {
  return typeof one === "string" || typeof other === "string"
    ? collator.compare(`${one ?? ""}`, `${other ?? ""}`)
    : (one ?? 0) - (other ?? 0);
}
