// Each table's anchors, and each break in a journal with what was lost in it.

import { el } from "../../shared/dom.js";
import { number, t } from "../../shared/words.js";
import { amount, dateAndTime, sum } from "../formats.js";
import { grid } from "../grid.js";
import { naming } from "../names.js";
import { anchor, badge, facts, heading, hint, notice, section } from "../parts.js";
import { summary } from "../records.js";
import { get, parameters } from "../server.js";

const causeName = naming({
  forked: () => t("Restored from a backup"),
  rewound: () => t("Rewound"),
  replaced: () => t("Replaced by another journal"),
  rewritten: () => t("Rewritten"),
});

/** @returns {Promise<Dom.Child>} */
export async function journalsPage() {
  if (parameters.table) return tableJournal(parameters.table);
  /** @type {{ journals: Office.Journal[], breaks: Office.Break[], troubles: Record<string, string> }} */
  const { journals, breaks, troubles } = await get("/api/journals");
  return [
    heading(t("Journals")),
    Object.entries(troubles).map(([table, trouble]) =>
      notice("caution", el("b", table), ` · ${t("Its history cannot be read.")} ${trouble}`),
    ),
    breakList(breaks),
    section(
      "anchors",
      t("Anchors"),
      advice(),
      grid(
        [
          {
            name: "table",
            title: t("Table"),
            key: ({ table }) => table,
            cell: ({ table }) => anchor("/journals", { table }, table),
          },
          {
            name: "read",
            title: t("Read up to"),
            key: (row) => row.complete_at,
            cell: (row) => dateAndTime(row.complete_at),
          },
          {
            name: "count",
            title: t("Anchors"),
            numeric: true,
            cell: (row) => number(row.anchors?.count ?? 0),
          },
          {
            name: "checked",
            title: t("Last checked"),
            cell: (row) => dateAndTime(row.anchors?.latest.checked_at ?? null),
          },
          {
            name: "anchor",
            title: t("Latest anchor"),
            cell: ({ anchors }) =>
              anchors ? spelled(anchors.latest) : t("No shoe has ended yet."),
          },
        ],
        journals,
        { empty: t("No table has been heard yet.") },
      ),
    ),
  ];
}

/** @param {string} table */
async function tableJournal(table) {
  /** @type {{ anchors: Office.Anchor[], breaks: Office.Break[] }} */
  const { anchors, breaks } = await get("/api/anchors", { table });
  return [
    heading(table, t("Journal")),
    breakList(breaks),
    section("anchors", t("Anchors"), advice(), anchorList(anchors)),
  ];
}

function advice() {
  const command = "croupier journal verify TABLE.toml --anchor ENTRY:HASH";
  return hint([t("To check a journal or a backup against an anchor:"), " ", el("code", command)]);
}

/** @param {Office.Anchor} anchor */
function spelled({ entry, hash }) {
  return el("code.anchor", `${entry}:${hash}`);
}

/** @param {Office.Anchor[]} anchors */
function anchorList(anchors) {
  return grid(
    [
      { name: "kept", title: t("Time"), cell: (row) => dateAndTime(row.kept_at) },
      { name: "checked", title: t("Last checked"), cell: (row) => dateAndTime(row.checked_at) },
      { name: "anchor", title: t("Anchor"), cell: spelled },
    ],
    anchors,
    { empty: t("No shoe has ended yet.") },
  );
}

/** @param {Office.Break[]} breaks */
function breakList(breaks) {
  return section(
    "breaks",
    t("Breaks"),
    grid(
      [
        { name: "time", title: t("Noticed"), cell: (row) => dateAndTime(row.noticed_at) },
        { name: "table", title: t("Table"), cell: (row) => row.table },
        {
          name: "cause",
          title: t("Cause"),
          cell: ({ cause }) => badge(causeName(cause), cause === "forked" ? "caution" : "bad"),
        },
        {
          name: "loss",
          title: "",
          cell: ({ id }) => anchor("/break", { id }, t("What the journal lacks")),
        },
      ],
      breaks,
      { empty: t("No journal has been restored, rewound, replaced or rewritten.") },
    ),
  );
}

/** @returns {Promise<Dom.Child>} */
export async function breakPage() {
  /** @type {Office.Break & { loss: Office.Loss }} */
  const { loss, ...found } = await get("/api/break", parameters);
  const [currency] = loss.listed;
  const time = dateAndTime(found.complete_at);
  return [
    heading(`${found.table} · ${causeName(found.cause)}`, dateAndTime(found.noticed_at)),
    found.complete_at &&
      found.cause !== "rewritten" &&
      notice(
        "caution",
        t("The office last had all of the old journal at {time}. It knows of no later play.", {
          time,
        }),
      ),
    section(
      "loss",
      t("What the journal lacks"),
      facts([
        [t("Coups"), number(loss.coups)],
        [t("Win"), currency ? sum(loss.win, currency) : "–"],
        [t("Old journal"), el("code", found.old_journal)],
        [t("New journal"), el("code", found.new_journal)],
      ]),
    ),
    currency && [seats(loss, currency), lostRecords(loss)],
    loss.anchors.length > 0 &&
      section("anchors", t("Anchors that no longer fit"), anchorList(loss.anchors)),
  ];
}

/**
 * @param {Office.Loss} loss
 * @param {Office.Currency} currency
 */
function seats(loss, currency) {
  /** @type {(name: keyof Office.SeatLoss, title: string) => import("../grid.js").Column<[string, Office.SeatLoss]>} */
  const money = (name, title) => ({
    name,
    title,
    numeric: true,
    cell: ([, seat]) => amount(seat[name], currency, name === "net"),
  });
  return section(
    "seats",
    `${t("Seats")} · ${currency.currency}`,
    grid(
      [
        { name: "seat", title: t("Seat"), cell: ([name]) => name },
        money("staked", t("Staked")),
        money("net", t("Net for the seat")),
        money("buy_ins", t("Bought in")),
        money("cash_outs", t("Cashed out")),
        money("adjusted", t("Credit adjusted")),
        money("credit", t("Last known credit")),
      ],
      Object.entries(loss.seats),
    ),
  );
}

/** @param {Office.Loss} loss */
function lostRecords({ listed, more }) {
  return section(
    "records",
    t("Lost in a restore"),
    grid(
      [
        {
          name: "time",
          title: t("Time"),
          cell: ({ id, at, type }) =>
            type === "receipt" ? dateAndTime(at) : anchor("/coup", { record: id }, dateAndTime(at)),
        },
        { name: "text", title: t("What happened"), cell: summary },
      ],
      listed,
    ),
    more &&
      hint(t("Only the first {count} are listed. The sums take in all.", { count: listed.length })),
  );
}
