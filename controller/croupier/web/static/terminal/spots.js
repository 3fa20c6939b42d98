// The layout: a spot for each of the table's wagers.

import { el, paint } from "../shared/dom.js";
import { button } from "../shared/keys.js";
import { limits, money } from "../shared/money.js";
import { wagerTitle } from "../shared/names.js";
import { isFrenchGame, number, t } from "../shared/words.js";

/** @typedef {{ open: boolean, placed: number, staged: number, returned: number }} Lying */

const MAIN = /^(player|tie|banker|banker-ez|banker-super-6|left|a-cheval|right)$/;
const ORDER = ["left", "cheval", "right", "player", "tie", "banker"];

export class Spots {
  node = el(".spots");
  /** @type {Map<string, { node: HTMLButtonElement, stakes: Element }>} */
  #spots = new Map();

  /** @param {(wager: string) => void} press */
  constructor(press) {
    this.press = press;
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
      return [el(".side-bets", nodes(others)), el(".main-bets", nodes(main))];
    });
    for (const [name, { node, stakes }] of this.#spots) {
      const { open, placed, staged, returned } = describe(name);
      node.disabled = !open;
      node.classList.toggle("paid", returned > 0);
      paint(stakes, [placed, staged, returned], () => [
        placed > 0 && el(".placed", `✓ ${money(placed, status)}`),
        staged > 0 && el(".staged", `+ ${money(staged, status)}`),
        returned > 0 && el(".returned", t("Returns {amount}", { amount: money(returned, status) })),
      ]);
    }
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
      el("h2", wagerTitle(wager)),
      !wager.call && el(".odds", odds(wager)),
      stakes,
      el(".range", range(wager, status)),
    );
    return { node, stakes };
  }
}

/** @param {string} name */
function side(name) {
  return ORDER.find((word) => name.split("-").includes(word)) ?? "";
}

/**
 * @param {Wire.WagerView} wager
 * @param {Wire.Status} status
 */
function range(wager, status) {
  if (!isFrenchGame()) return limits(wager, status);
  return wager.call
    ? t("The whole bank")
    : t("At least {amount}", { amount: money(wager.min, status) });
}

/** @param {Wire.WagerView} wager */
function odds({ pays, commission }) {
  const lines = [...new Set(Object.values(pays))].sort((one, other) => one - other);
  const texts = lines.map((line) => number(line));
  const ratio = `${texts.length > 3 ? `${texts[0]} – ${texts.at(-1)}` : texts.join(" / ")} : 1`;
  const percent = number(commission, { style: "unit", unit: "percent" });
  return commission ? t("{odds}, less {percent}", { odds: ratio, percent }) : ratio;
}
