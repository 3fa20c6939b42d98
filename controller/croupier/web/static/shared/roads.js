// Draws the roads where the controller's `cells` put them. Shape or letter doubles every colour.

import { el, paint, range, svg } from "./dom.js";
import { label } from "./names.js";
import { isFrenchGame, language, t } from "./words.js";

const ROWS = 6;
const CELL = 20;
/** @type {Record<string, string>} */
const SIDES = { B: "banker", P: "player", T: "tie", r: "banker", b: "player" };

/** @typedef {[column: number, row: number, letter: string, flags?: string, ties?: number]} Cell */
/** @typedef {(letter: string, flags?: string, ties?: number) => Dom.Child} Mark */
/** @type {Record<string, { title: () => string, mark: Mark }>} */
const ROADS = {
  bead_plate: { title: () => t("Bead plate"), mark: bead },
  big_road: { title: () => t("Big road"), mark: ring },
  big_eye_boy: { title: () => t("Big eye boy"), mark: eye },
  small_road: { title: () => t("Small road"), mark: dot },
  cockroach_pig: { title: () => t("Cockroach pig"), mark: slash },
};
export const ROAD_NAMES = Object.keys(ROADS);
const DERIVED = ROAD_NAMES.slice(2);

/** As many columns as fit. A longer road shows its newest end. */
export class Road {
  /** @type {Cell[]} */
  #cells = [];
  #title = el("h3.caption");
  #paper = el(".paper");

  /**
   * @param {string} name One of `ROAD_NAMES`.
   * @param {string} [side] The tableau whose road it is, if that is to be its title.
   */
  constructor(name, side) {
    this.name = name;
    this.side = side;
    this.node = el("section.road", { "data-road": name }, this.#title, this.#paper);
    new ResizeObserver(() => this.#draw()).observe(this.#paper);
  }

  /** @param {Wire.Roads} roads */
  show(roads) {
    this.#title.textContent = this.side ? label(this.side) : ROADS[this.name].title();
    this.#cells = /** @type {Cell[]} */ (roads.cells[this.name] ?? []);
    this.#draw();
  }

  #draw() {
    const { clientWidth, clientHeight } = this.#paper;
    if (!clientHeight) return;
    const width = (clientWidth / clientHeight) * ROWS;
    const columns = Math.max(2, Math.round(width));
    const pitch = (width / columns) * CELL;
    const cells = this.#cells;
    const spare = this.name === "bead_plate" ? 1 : 2;
    const furthest = Math.max(0, ...cells.map(([column]) => column));
    // A long dragon tail must not push the newest mark out of sight.
    const first = Math.max(0, Math.min(furthest + spare - columns, cells.at(-1)?.[0] ?? 0));
    paint(this.#paper, [cells, width], () =>
      svg(
        "svg",
        { viewBox: `0 0 ${width * CELL} ${ROWS * CELL}`, role: "img", "data-first": first },
        grid(columns, pitch),
        cells.map(([column, row, ...rest], index) => {
          if (column < first || column >= first + columns) return null;
          const place = {
            transform: `translate(${(column - first + 0.5) * pitch} ${(row + 0.5) * CELL})`,
            "data-side": SIDES[rest[0]],
            "data-cell": [column, row, rest[0]].join(),
          };
          const newest = index === cells.length - 1 ? ".newest" : "";
          return svg(`g${newest}`, place, ROADS[this.name].mark(...rest));
        }),
      ),
    );
  }
}

/** What the next Banker or Player win would add to the three derived roads. @param {Wire.Roads} roads */
export function askRoad(roads) {
  /** @param {string} letter */
  const column = (letter) =>
    el(
      ".ask-column",
      { "data-ask": letter },
      icon(letter, bead(letter, "")),
      DERIVED.map((name, index) => {
        const colour = roads.ask[letter]?.[index] ?? "-";
        return icon(
          colour,
          colour === "-" ? svg("path.none", { d: "M-3 0H3" }) : ROADS[name].mark(colour),
        );
      }),
    );
  return [el("h3.caption", t("Ask road")), el(".paper", column("B"), column("P"))];
}

/** With no letter, it shows the flags alone. @param {string | null} letter */
export function beadIcon(letter, flags = "") {
  return icon(
    letter,
    letter ? bead(letter, flags) : [svg("circle.blank", { r: 8 }), extras(flags)],
  );
}

/**
 * @param {string | null} letter
 * @param {Dom.Child} shapes
 */
function icon(letter, shapes) {
  return svg(
    "svg.icon",
    { viewBox: "-10 -10 20 20", "data-side": letter && SIDES[letter] },
    shapes,
  );
}

/**
 * @param {number} columns
 * @param {number} pitch
 */
function grid(columns, pitch) {
  const down = range(columns - 1).map((column) => `M${(column + 1) * pitch} 0V${ROWS * CELL}`);
  const across = range(ROWS - 1).map((row) => `M0 ${(row + 1) * CELL}H${columns * pitch}`);
  return svg("path.grid", { d: [...down, ...across].join("") });
}

/** In French, Punto Banco has a Joueur where the other games have a ponte. @param {string} letter */
function initial(letter) {
  if (letter === "P") return isFrenchGame() && language() === "fr" ? letter : t("P");
  return letter === "B" ? t("B") : t("T");
}

/** @param {string} letter */
function bead(letter, flags = "") {
  return [svg("circle.solid", { r: 8.8 }), svg("text.letter", initial(letter)), extras(flags)];
}

/** @param {string} letter */
function ring(letter, flags = "", ties = 0) {
  return [
    letter !== "T" && svg("circle.hollow", { r: 7.4 }),
    letter !== "T" && ties < 2 && svg("text.faint", initial(letter)),
    ties > 0 && svg("path.tie-stroke", { d: "M-7.5 7.5L7.5 -7.5" }),
    ties > 1 && svg("text.ties", ties),
    extras(flags),
  ];
}

/** @param {string} flags */
function extras(flags) {
  return [
    flags.includes("b") &&
      svg("circle.pair", { cx: -6.4, cy: -6.4, r: 2.8, "data-side": "banker" }),
    flags.includes("p") && svg("circle.pair", { cx: 6.4, cy: 6.4, r: 2.8, "data-side": "player" }),
    flags.includes("n") && svg("path.natural", { d: "M6.4 -9.8L9.6 -6.4L6.4 -3L3.2 -6.4Z" }),
  ];
}

/**
 * On the derived roads red is round and blue has corners, and their slashes lean apart.
 * @param {string} kind
 * @param {string} colour
 * @param {number} size
 */
function shape(kind, colour, size) {
  if (colour === "r") return svg(`circle.${kind}`, { r: size });
  const half = size * 0.92;
  return svg(`rect.${kind}`, { x: -half, y: -half, width: 2 * half, height: 2 * half, rx: 2.6 });
}

/** @param {string} colour */
function eye(colour) {
  return shape("hollow.thick", colour, 6.4);
}

/** @param {string} colour */
function dot(colour) {
  return shape("solid", colour, 7.2);
}

/** @param {string} colour */
function slash(colour) {
  return svg("path.hollow.thick", { d: colour === "r" ? "M-6 6L6 -6" : "M-6 -6L6 6" });
}
