// The layout: a spot for each of the table's wagers. All are on the screen at once.

import { el, paint } from "../shared/dom.js";
import { button } from "../shared/keys.js";
import { fitted, limits, money } from "../shared/money.js";
import { wagerTitle } from "../shared/names.js";
import { number, t } from "../shared/words.js";

/**
 * @typedef {object} Lying
 * @property {boolean} open
 * @property {number} placed The table has accepted it.
 * @property {number} sending It is confirmed, and awaits the table's answer.
 * @property {number} staged It is not confirmed.
 * @property {number} returned
 */

const MAIN = /^(player|tie|banker|banker-ez|banker-super-6|left|a-cheval|right)$/;
const ORDER = ["left", "cheval", "right", "player", "tie", "banker"];
// The menu always has the limits and the odds.
const SPARED = ["no-limits", "no-odds", "small-type", "short-name", "any-size"];

export class Spots {
  node = el(".spots");
  /** @type {Map<string, { node: HTMLButtonElement, stakes: Element }>} */
  #spots = new Map();
  /** @type {string | null} */
  #fitted = null;

  /** @param {(wager: string) => void} press */
  constructor(press) {
    this.press = press;
    new ResizeObserver(() => this.#fit()).observe(this.node);
  }

  /**
   * The buttons stay, so that no quick tap is lost.
   * @param {Wire.Board["wagers"]} wagers
   * @param {Wire.Status} status
   * @param {(wager: string) => Lying} describe What lies on a spot.
   */
  show(wagers, status, describe) {
    paint(this.node, [wagers, status.currency, status.minor_digits], () => {
      const names = Object.keys(wagers);
      this.#spots = new Map(names.map((name) => [name, this.#spot(name, wagers[name], status)]));
      const main = names.filter((name) => MAIN.test(name));
      main.sort((one, other) => ORDER.indexOf(side(one)) - ORDER.indexOf(side(other)));
      /** @param {string[]} list */
      const nodes = (list) => list.map((name) => this.#spots.get(name)?.node);
      const others = names.filter((name) => !MAIN.test(name));
      this.#fitted = null;
      this.#arrange("wide", others.length, others.length > 10 ? 6 : 5);
      this.#arrange("narrow", others.length, Math.max(3, Math.ceil(Math.sqrt(others.length))));
      return [el(".side-bets", nodes(others)), el(".main-bets", nodes(main))];
    });
    for (const [name, { node, stakes }] of this.#spots) {
      const { open, placed, sending, staged, returned } = describe(name);
      node.disabled = !open;
      node.classList.toggle("paid", returned > 0);
      paint(stakes, [placed, sending, staged, returned], () => [
        placed > 0 && fitted(".placed", {}, `✓ ${money(placed, status)}`),
        sending > 0 && fitted(".sending", {}, `… ${money(sending, status)}`),
        staged > 0 && fitted(".staged", {}, `+ ${money(staged, status)}`),
        returned > 0 && returns(money(returned, status)),
      ]);
    }
    const shown = this.node.textContent;
    if (shown !== this.#fitted) this.#fit();
    this.#fitted = shown;
  }

  /** On a spot that is short of room, each of `SPARED` in turn gives way to the amounts. */
  #fit() {
    const nodes = [...this.#spots.values()].map(({ node }) => node);
    for (const node of nodes) node.classList.remove(...SPARED);
    for (const spared of SPARED) {
      for (const node of nodes.filter(spills)) node.classList.add(spared);
    }
  }

  /**
   * Tells the styles how to share the side bets evenly between rows, on a screen of that shape.
   * @param {string} shape
   * @param {number} count
   * @param {number} columnsMax
   */
  #arrange(shape, count, columnsMax) {
    const rows = Math.ceil(count / columnsMax);
    this.node.style.setProperty(`--${shape}-rows`, String(rows));
    this.node.style.setProperty(`--${shape}-columns`, String(Math.ceil(count / rows) || 1));
  }

  /**
   * @param {string} name
   * @param {Wire.WagerView} wager
   * @param {Wire.Status} status
   */
  #spot(name, wager, status) {
    const stakes = el(".stakes");
    const node = button(
      ".spot",
      {
        press: () => this.press(name),
        repeats: true,
        "data-wager": name,
        "data-side": (!wager.call && side(name)) || null,
      },
      el(
        ".lettering",
        el("h2", wagerTitle(wager)),
        !wager.call && el(".odds", odds(wager)),
        stakes,
        fitted(".range", {}, range(wager, status)),
      ),
    );
    return { node, stakes };
  }
}

/** @param {HTMLElement} spot */
function spills({ firstElementChild: lettering, clientHeight }) {
  return (lettering?.clientHeight ?? 0) > clientHeight - 2;
}

/** It may break between its words and its amount. @param {string} amount */
function returns(amount) {
  const node = fitted(".returned", {}, amount);
  node.textContent = t("Returns {amount}", { amount });
  return node;
}

/** @param {string} name */
function side(name) {
  return ORDER.find((word) => name.split("-").includes(word)) ?? "";
}

/**
 * @param {Wire.WagerView} wager
 * @param {Wire.Status} status
 */
export function range(wager, status) {
  return wager.call ? t("The whole bank") : limits(wager, status);
}

/** @param {Wire.WagerView} wager */
export function odds({ pays, commission }) {
  const lines = [...new Set(Object.values(pays))].sort((one, other) => one - other);
  const texts = lines.map((line) => number(line));
  const ratio = `${texts.length > 3 ? `${texts[0]} – ${texts.at(-1)}` : texts.join(" / ")} : 1`;
  const percent = number(commission, { style: "unit", unit: "percent" });
  return commission ? t("{odds}, less {percent}", { odds: ratio, percent }) : ratio;
}
