// One coup: what the archive has of it, and the timeline and pictures that its table gives.

import { el } from "../../shared/dom.js";
import { label, wagerName } from "../../shared/names.js";
import { list, t } from "../../shared/words.js";
import { amount, dateAndTime, instant, sum } from "../formats.js";
import { grid } from "../grid.js";
import { anchor, eventually, facts, heading, hint, notice, section } from "../parts.js";
import { coupName, hands, outcome, revisionsIn, summary } from "../records.js";
import { get, getFile, link, parameters } from "../server.js";

/** @returns {Promise<Dom.Child>} */
export async function coupPage() {
  const { skip = "0", ...asked } = parameters;
  /** @type {{ table: string, coup: number | null, records: Office.Kept[] }} */
  const { table, coup, records } = await get("/api/coup", asked);
  // A coup's id may mean another after a restore, and a record's never does.
  const named = records.length > 0 ? { record: records[0].id } : asked;
  history.replaceState(null, "", link("/coup", { ...named, skip: parameters.skip }));
  const revisions = revisionsIn(records);
  const [last] = revisions.slice(-1);
  const incidents = records.filter(({ type }) => type !== "coup");
  const lostIn = records[0]?.lost_in;
  return [
    heading(
      last ? `${table} · ${coupName(last.result)}` : table,
      coup !== null && t("Coup {number} of the journal", { number: String(coup) }),
      anchor("/review", { table }, t("Coups at this table"), ".button"),
    ),
    lostIn &&
      notice(
        "bad",
        t("Lost in a restore"),
        " · ",
        anchor("/break", { id: lostIn }, t("What the journal lacks")),
      ),
    coup !== null && !last && notice("caution", t("The archive has no result for this coup yet.")),
    incidents.length > 0 && section("rulings", t("Holds and rulings"), incidentList(incidents)),
    revisions.toReversed().map((each) => revision(each, each === last)),
    coup !== null && section("timeline", t("Timeline"), eventually(timeline(named, Number(skip)))),
  ];
}

/** @param {Office.Kept[]} records */
function incidentList(records) {
  return el(
    "ol.happenings",
    records.map((record) =>
      el("li", el("time", dateAndTime(record.at)), el("span", summary(record))),
    ),
  );
}

/**
 * @param {Office.Coup} coup
 * @param {boolean} stands
 */
function revision(coup, stands) {
  const { checked_by: witnesses, without_camera: blind } = coup.result;
  const checks = list(witnesses.map(label)) || t("Nobody");
  return section(
    stands ? "result" : "replaced",
    stands ? t("Result") : t("Earlier result, since replaced"),
    el(
      ".result",
      hands(coup),
      facts([
        [t("Result"), outcome(coup)],
        [t("Time"), dateAndTime(coup.at)],
        [t("Dealer"), coup.dealer ?? "–"],
        [t("Checked by"), blind ? `${checks} · ${t("Without the camera")}` : checks],
        [t("Staked"), sum(coup.staked, coup)],
        [t("Win"), sum(coup.win, coup)],
      ]),
    ),
    coup.bets.length > 0 && bets(coup),
  );
}

/** @param {Office.Coup} coup */
function bets(coup) {
  /** @type {(name: "stake" | "returned" | "commission" | "net", title: string) => import("../grid.js").Column<Office.Bet>} */
  const money = (name, title) => ({
    name,
    title,
    numeric: true,
    key: (bet) => bet[name],
    cell: (bet) => amount(bet[name], coup, name === "net"),
  });
  return grid(
    [
      { name: "seat", title: t("Seat"), key: (bet) => bet.seat, cell: (bet) => bet.seat },
      {
        name: "wager",
        title: t("Wager"),
        key: (bet) => bet.wager,
        cell: (bet) => wagerName(bet.wager),
      },
      money("stake", t("Staked")),
      money("returned", t("Returned")),
      money("commission", t("Commission")),
      money("net", t("Net for the seat")),
    ],
    coup.bets,
  );
}

/**
 * @param {import("../server.js").Parameters} named
 * @param {number} skip
 */
async function timeline(named, skip) {
  /** @type {Wire.ReplyTimeline} */
  const { sealed, pictures, lines, more } = await get("/api/coup/timeline", { ...named, skip });
  return [
    sealed && notice("caution", t("Some of it is masked until its shoe has ended.")),
    pictures.length > 0 &&
      el(
        ".pictures",
        pictures.map((view) => picture(named, view)),
      ),
    hint(t("Amounts here are in the currency's smallest unit, such as cents.")),
    grid(
      [
        { name: "time", title: t("Time"), cell: (line) => instant(line.at) },
        { name: "entry", title: t("Entry"), numeric: true, cell: (line) => line.entry },
        { name: "source", title: t("Source"), cell: (line) => line.source },
        {
          name: "text",
          title: t("What happened"),
          cell: ({ kind, text }) => el("span", { lang: "en", "data-kind": kind }, text),
        },
      ],
      lines,
    ),
    more &&
      el(".tools", anchor("/coup", { ...named, skip: skip + lines.length }, t("Later"), ".button")),
  ];
}

/**
 * @param {import("../server.js").Parameters} named
 * @param {Wire.PictureView} view
 */
function picture(named, { at, sha256, withheld }) {
  const load = async () => {
    const src = URL.createObjectURL(await getFile("/api/coup/picture", { ...named, sha256 }));
    const alt = t("The felt at {time}", { time: instant(at) });
    return el("a", { href: src, target: "_blank" }, el("img", { src, alt }));
  };
  return el(
    "figure",
    withheld ? hint(t("This picture is withheld until its shoe has ended.")) : eventually(load()),
    el("figcaption", instant(at)),
  );
}
