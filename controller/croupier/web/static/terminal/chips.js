// The rack: the table's chips, and one that takes any amount.

import { askAmount } from "../shared/amount.js";
import { el, paint, svg } from "../shared/dom.js";
import { button } from "../shared/keys.js";
import { money } from "../shared/money.js";
import { number, t } from "../shared/words.js";
import { denominations } from "./denominations.js";

export class Rack {
  node = el(".rack");
  /** The value of the chip in hand. */
  chosen = 0;
  /** @type {number | null} */
  #typed = null;

  /** @param {import("../shared/table.js").Table} table */
  constructor(table) {
    this.table = table;
  }

  reset() {
    this.chosen = 0;
    this.#typed = null;
  }

  show() {
    const { board, status } = this.table;
    const wagers = Object.values(board.wagers).filter(({ call }) => !call);
    const values = denominations(wagers, status.minor_digits);
    if (![...values, this.#typed].includes(this.chosen)) [this.chosen] = values;
    const other = values.includes(this.chosen) ? null : this.chosen;
    paint(this.node, [values, this.chosen, status.minor_digits, status.currency], () => [
      values.map((value, index) =>
        button(
          ".chip-key",
          {
            press: () => this.#choose(value),
            repeats: true,
            "aria-label": money(value, status),
            "aria-pressed": String(value === this.chosen),
            "data-chip": value,
          },
          chip(faceOf(value, status), index),
        ),
      ),
      button(
        ".chip-key",
        {
          press: () => this.#type(),
          "aria-label": t("Another amount"),
          "aria-pressed": String(other !== null),
        },
        chip(other ? faceOf(other, status) : "…", "other"),
      ),
    ]);
  }

  /** @param {number} value */
  #choose(value) {
    this.chosen = value;
    this.show();
  }

  async #type() {
    const { status } = this.table;
    const alive = () => this.table.online;
    const amount = await askAmount({ title: t("Another amount"), least: 1, status, alive });
    if (!amount) return;
    this.#typed = amount;
    this.#choose(amount);
  }
}

/**
 * The shorter of "25,000" and "25K". Neither is rounded.
 * @param {number} value
 * @param {Wire.Status} status
 */
function faceOf(value, status) {
  const major = value / 10 ** status.minor_digits;
  const whole = money(value, status, { bare: true });
  const compact = number(major, { notation: "compact", maximumSignificantDigits: 15 });
  return major >= 1000 && compact.length < whole.length ? compact : whole;
}

/**
 * @param {string} text
 * @param {number | string} colour
 */
function chip(text, colour) {
  const node = svg(
    "svg.chip",
    { viewBox: "-50 -50 100 100", "data-colour": colour },
    svg("circle.clay", { r: 49 }),
    svg("circle.edge", { r: 44, pathLength: 24 }),
    svg("circle.inlay", { r: 35 }),
    svg("text", text),
  );
  node.style.setProperty("--length", String(text.length));
  return node;
}
