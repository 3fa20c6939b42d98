// Chips that lie on the layout but are not yet bets. They are the only money that the page adds up.

import { newId } from "../shared/table.js";

/** @typedef {{ wager: string, stake: number }} Chip */

export class Slip {
  /** In the order laid. @type {Chip[]} */
  chips = [];
  /** The coup that they were laid for. @type {number | null} */
  coup = null;
  /** The page has been offline since it last heard that betting was open. */
  interrupted = false;

  get empty() {
    return this.chips.length === 0;
  }

  /**
   * @param {number | null} coup
   * @param {Chip[]} chips
   */
  lay(coup, chips) {
    this.chips.push(...chips.map(({ wager, stake }) => ({ wager, stake })));
    this.coup = coup;
  }

  undo() {
    this.chips.pop();
  }

  clear() {
    this.chips = [];
  }

  /** One for each wager. @returns {Wire.BetView[]} */
  asBets() {
    const wagers = new Set(this.chips.map(({ wager }) => wager));
    return [...wagers].map((wager) => ({ id: newId(), wager, stake: stakeOn(wager, this.chips) }));
  }
}

/**
 * @param {string} wager
 * @param {Chip[]} chips
 */
export function stakeOn(wager, chips) {
  return chips.reduce((sum, chip) => sum + (chip.wager === wager ? chip.stake : 0), 0);
}
