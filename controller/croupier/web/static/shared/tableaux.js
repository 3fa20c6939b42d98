// Baccarat en Banque keeps a set of roads for each side.

import { el, paint } from "./dom.js";
import { label } from "./names.js";
import { beadIcon, ROAD_NAMES, Road } from "./roads.js";
import { t } from "./words.js";

const COUNTS = [
  { key: "player", letter: "P", word: () => t("Won") },
  { key: "banker", letter: "B", word: () => t("Lost") },
  { key: "tie", letter: "T", word: () => t("Tied") },
];

export class Tableaux {
  node = el(".tableaux", { hidden: true });
  /** @type {Map<string, { node: Element, heading: Element, roads: Road[] }>} */
  #sides = new Map();

  constructor(roadNames = ROAD_NAMES) {
    this.roadNames = roadNames;
  }

  /** @param {Wire.Board["tableaux"]} tableaux */
  show(tableaux) {
    const names = Object.keys(tableaux).sort(); // left, then right
    this.node.hidden = names.length === 0;
    paint(this.node, names, () => {
      this.#sides = new Map(names.map((name) => [name, this.#side(name)]));
      return [...this.#sides.values()].map(({ node }) => node);
    });
    for (const [name, { heading, roads }] of this.#sides) {
      const { counts } = tableaux[name];
      paint(heading, counts, () => [
        el("h2", label(name)),
        COUNTS.map(({ key, letter, word }) =>
          el(".tally", { "data-count": key }, beadIcon(letter), word(), el("b", counts[key] ?? 0)),
        ),
      ]);
      for (const road of roads) road.show(tableaux[name].roads);
    }
  }

  /** @param {string} name */
  #side(name) {
    const heading = el("header");
    const roads = this.roadNames.map((road) => new Road(road));
    const nodes = roads.map((road) => road.node);
    return { heading, roads, node: el("section.tableau", { "data-hand": name }, heading, nodes) };
  }
}
