// Finds coups by table, time, dealer or ruling.

import { el } from "../../shared/dom.js";
import { t } from "../../shared/words.js";
import { dateAndTime, sum } from "../formats.js";
import { grid } from "../grid.js";
import { rulingName } from "../names.js";
import { anchor, badge, eventually, field, heading, select } from "../parts.js";
import { coupName, lostBadge, outcome, revisionsIn, summary } from "../records.js";
import { get, link, parameters } from "../server.js";
import { session } from "../session.js";

/** @returns {Promise<Dom.Child>} */
export async function reviewPage() {
  return [
    heading(t("Review"), t("Times are in {zone}.", { zone: session.zone })),
    searchForm(await get("/api/review/choices")),
    el("section.panel", { "data-section": "found" }, eventually(found())),
  ];
}

/** @param {{ tables: string[], dealers: string[], rulings: string[] }} choices */
function searchForm({ tables, dealers, rulings }) {
  /** @type {(name: string, values: string[], text: (value: string) => string) => Dom.Child} */
  const choose = (name, values, text) => {
    const all = new Set([...values, parameters[name]].filter(Boolean));
    /** @type {[string, string][]} */
    const options = [...all].map((value) => [value, text(value)]);
    return select({ name }, [["", "–"], ...options], parameters[name]);
  };
  /** @param {string} name */
  const time = (name) => el("input", { name, type: "datetime-local", value: parameters[name] });
  const node = el(
    "form.panel.fields",
    { role: "search" },
    field(t("Table"), choose("table", tables, String)),
    field(t("Dealer"), el("input", { name: "dealer", list: "dealers", value: parameters.dealer })),
    el(
      "datalist",
      { id: "dealers" },
      dealers.map((value) => el("option", { value })),
    ),
    field(t("Ruling"), choose("ruling", rulings, rulingName)),
    field(t("From"), time("since")),
    field(t("Until"), time("until")),
    el("button.primary", t("Search")),
  );
  node.addEventListener("submit", (event) => {
    event.preventDefault();
    const asked = [...new FormData(node)].map(([name, value]) => [name, `${value}`.trim()]);
    const query = Object.fromEntries(asked);
    const dealer = dealers.find((name) => name.toLowerCase() === query.dealer.toLowerCase());
    const exact = dealers.includes(query.dealer) || !dealer;
    location.assign(link("/review", exact ? query : { ...query, dealer }));
  });
  return node;
}

async function found() {
  /** @type {{ found: Office.Found[], before: number | null }} */
  const { found, before } = await get("/api/review", parameters);
  /** @type {(show: (coup: Office.Coup) => Dom.Child) => (row: Office.Found) => Dom.Child} */
  const latest = (show) => (row) => {
    const coup = revisionsIn(row.records).at(-1);
    return coup ? show(coup) : "–";
  };
  return [
    grid(
      [
        {
          name: "time",
          title: t("Time"),
          cell: ({ match }) => anchor("/coup", { record: match.id }, dateAndTime(match.at)),
        },
        { name: "table", title: t("Table"), cell: ({ match }) => match.table },
        { name: "coup", title: t("Coup"), cell: latest(({ result }) => coupName(result)) },
        { name: "dealer", title: t("Dealer"), cell: ({ match }) => match.dealer ?? "–" },
        { name: "result", title: t("Result"), cell: latest(outcome) },
        { name: "rulings", title: t("Rulings"), cell: incidents },
        {
          name: "staked",
          title: t("Staked"),
          numeric: true,
          cell: latest((c) => sum(c.staked, c)),
        },
        { name: "win", title: t("Win"), numeric: true, cell: latest((c) => sum(c.win, c)) },
      ],
      found,
    ),
    el(
      ".tools",
      parameters.before &&
        anchor("/review", { ...parameters, before: null }, t("Latest"), ".button"),
      before && anchor("/review", { ...parameters, before }, t("Older"), ".button"),
    ),
  ];
}

/** @param {Office.Found} row */
function incidents({ match, records }) {
  const rulings = records.flatMap((each) =>
    each.type === "ruling" ? [badge(rulingName(each.ruling)), " "] : [],
  );
  return [match.type === "ruling" ? summary(match) : rulings, lostBadge(match)];
}
