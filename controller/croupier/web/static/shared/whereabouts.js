// A display serves the page of any id, as a TV may start before its table. So a mistyped id would
// look like a table that is only away, unless the page asks.

import { el } from "./dom.js";
import { TABLE_PATH } from "./house.js";
import { t } from "./words.js";

/** @typedef {{ table: string, unheard: boolean, like: string[] }} Hint */

const ASK_MS = 2000;

/**
 * Gives a function that tells what the display knows of this id while its table is away.
 * @param {import("./table.js").Table} table
 * @param {() => void} changed
 */
export function whereabouts(table, changed) {
  /** @type {Hint | null} */
  let hint = null;
  const ask = async () => {
    hint = table.online ? null : await fetchHint();
    if (!table.online) changed();
    setTimeout(ask, ASK_MS);
  };
  if (TABLE_PATH) ask();
  return () => hint;
}

/** @returns {Promise<Hint | null>} */
function fetchHint() {
  return fetch(`${TABLE_PATH}/whereabouts`, { signal: AbortSignal.timeout(ASK_MS) })
    .then((response) => response.json())
    .catch(() => null);
}

/** @param {Hint} hint */
export function unheardPanel(hint) {
  return el(
    ".panel.unheard",
    el("h1", t("No table {table} has been heard", { table: hint.table.slice(0, 64) })),
    el("p", t("This page will show it as soon as it starts.")),
    didYouMean(hint),
  );
}

/** Links to this same page of each table with a like id. @param {Hint} hint */
export function didYouMean({ like }) {
  const rest = location.pathname.slice(TABLE_PATH.length) + location.search;
  const links = like.map((table) =>
    el("a", { href: `/tables/${table}${rest}` }, t("Did you mean {table}?", { table })),
  );
  return links.length > 0 && el("p.meant", links);
}
