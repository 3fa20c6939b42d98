// Keying in cards and outcomes.

import { RANKS, rankText, SUITS, suitIcon } from "../shared/cards.js";
import { ask, refreshDialog } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { button } from "../shared/keys.js";
import { t } from "../shared/words.js";

/** @typedef {import("../shared/dialog.js").Alive} Alive */
/** @typedef {Wire.CommandEnterResult["winner"]} Winner */
/** @typedef {"banker_pair" | "player_pair" | "natural"} Flag */
/** @typedef {{ winner?: Winner } & Partial<Record<Flag, boolean>>} Marks */
/** @typedef {Marks & { winner: Winner }} Entry */

export const RANK_KEYS = [..."1234567890/*-"];
/** @type {[string, Winner, () => string][]} */
const WINNERS = [
  ["1", "banker", () => t("Banker")],
  ["2", "player", () => t("Player")],
  ["3", "tie", () => t("Tie")],
];
/** @type {[string[], Flag, () => string][]} */
const EXTRAS = [
  [["4"], "banker_pair", () => t("Banker Pair")],
  [["5"], "player_pair", () => t("Player Pair")],
  [["+", "-"], "natural", () => t("Natural")],
];
const OUTCOME_KEYS = [..."12345+-"];

/** A rank, then a suit. `draft` holds the rank meanwhile, and `changed` redraws. */
export class CardPad {
  /** @type {string | null} */
  draft = null;

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
  }

  /** A rank that outlived a visit to the menu would turn the next rank into a suit. */
  get keys() {
    return this.draft ? [...RANK_KEYS, "."] : RANK_KEYS;
  }

  /** @param {(card: string) => unknown} done */
  build(done) {
    const chosen = this.draft;
    /** @param {string | null} rank */
    const pick = (rank) => {
      this.draft = rank;
      this.changed();
    };
    /** @param {string} suit */
    const finish = (suit) => {
      pick(null);
      done(chosen + suit);
    };
    const ranks = RANKS.map((rank, index) => {
      const options = {
        keys: chosen ? null : RANK_KEYS[index],
        entry: `rank ${rank}`,
        opens: true,
        press: () => pick(rank),
        "aria-pressed": String(rank === chosen),
        "data-rank": rank,
      };
      return button(".rank", options, rankText(rank));
    });
    const suits = Object.keys(SUITS).map((suit, index) => {
      const options = { keys: chosen && String(index + 1), press: () => finish(suit) };
      const entry = `suit ${suit}`;
      return button(".suit-key", { ...options, entry, disabled: !chosen }, suitIcon(suit));
    });
    const clear = {
      keys: chosen ? ["-", "Escape"] : null,
      entry: "clear",
      press: () => pick(null),
      disabled: !chosen,
    };
    return el(".card-pad", ranks, button(".quiet", clear, t("Clear")), el(".suits", suits));
  }
}

/**
 * @param {string} title
 * @param {Alive} alive
 */
export function askCard(title, alive) {
  const pad = new CardPad(refreshDialog);
  /** @param {(card: string) => void} answer */
  const body = (answer) => pad.build(answer);
  const abandon = () => {
    pad.draft = null;
    refreshDialog();
  };
  // The minus key is the king here.
  return ask({ title, alive, body, abandon, watch: () => pad.draft, backKey: "." });
}

/** The keys of the common scoreboard keypad. It starts from a `recorded` outcome, to change it. */
export class OutcomePad {
  /**
   * @param {() => void} changed
   * @param {Marks | null} [recorded]
   */
  constructor(changed, recorded = null) {
    this.changed = changed;
    this.recorded = recorded;
    this.draft = recorded;
  }

  /** In mid-entry, a slip onto 7 or 9 must not ask a question for the entry's Enter to answer. */
  get keys() {
    return this.draft ? [...OUTCOME_KEYS, ..."679"] : OUTCOME_KEYS;
  }

  /** @param {(entry: Entry) => unknown} done */
  build(done) {
    const draft = this.draft ?? {};
    const { winner } = draft;
    /** @param {Marks | null} next */
    const set = (next) => {
      this.draft = next;
      this.changed();
    };
    const commit = () => {
      set(null);
      if (winner) done({ ...draft, winner });
    };
    const same =
      winner === this.recorded?.winner &&
      EXTRAS.every(([, flag]) => Boolean(draft[flag]) === this.recorded?.[flag]);
    const disabled = !winner || same;
    return el(
      ".outcome-pad",
      WINNERS.map(([keys, side, text]) => {
        const press = () => set({ ...draft, winner: side });
        const attributes = { "aria-pressed": String(winner === side), "data-side": side };
        return button(".outcome", { keys, entry: side, press, ...attributes }, text());
      }),
      EXTRAS.map(([keys, flag, text]) => {
        const press = () => set({ ...draft, [flag]: !draft[flag] });
        const attributes = { "aria-pressed": String(Boolean(draft[flag])) };
        return button(".extra", { keys, entry: flag, toggles: true, press, ...attributes }, text());
      }),
      button(
        ".quiet",
        { keys: ["0", "Escape"], entry: "clear", press: () => set(null) },
        t("Clear"),
      ),
      button(".primary", { keys: "Enter", entry: "done", press: commit, disabled }, t("Confirm")),
    );
  }
}

/**
 * Gives an outcome other than this result's, or null.
 * @param {string} title
 * @param {Wire.ResultView} result
 * @param {Alive} alive
 * @param {Entry} [begun] What was keyed before, to go on from.
 */
export function askOutcome(title, result, alive, begun) {
  const { banker_pair, player_pair, natural } = result;
  const winner = WINNERS.find(([, side]) => side === result.winner)?.[1];
  const recorded = { winner, banker_pair, player_pair, natural };
  const pad = new OutcomePad(refreshDialog, recorded);
  pad.draft = begun ?? recorded;
  /** @param {(entry: Entry) => void} answer */
  const body = (answer) => pad.build(answer);
  const abandon = () => {
    pad.draft = begun ?? recorded;
    refreshDialog();
  };
  // The minus key is a natural here.
  return ask({ title, alive, body, abandon, watch: () => pad.draft, backKey: "." });
}
