// Keying in cards and outcomes.

import { RANKS, rankText, SUITS, suitIcon } from "../shared/cards.js";
import { ask, refreshDialog } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { button } from "../shared/keys.js";
import { t } from "../shared/words.js";

export const RANK_KEYS = [..."1234567890/*-"];
const WINNERS = [
  ["1", "banker", "Banker"],
  ["2", "player", "Player"],
  ["3", "tie", "Tie"],
];
const EXTRAS = [
  ["4", "banker_pair", "Banker Pair"],
  ["5", "player_pair", "Player Pair"],
  [["+", "-"], "natural", "Natural"],
];
const OUTCOME_KEYS = [..."12345+-"];
const MARKS = ["winner", ...EXTRAS.map(([, flag]) => flag)];

/** A rank, then a suit. `draft` holds the rank meanwhile, and `changed` redraws. */
export class CardPad {
  draft = null;

  constructor(changed) {
    this.changed = changed;
  }

  /** A rank that outlived a visit to the menu would turn the next rank into a suit. */
  get keys() {
    return this.draft ? [...RANK_KEYS, "."] : RANK_KEYS;
  }

  build(done) {
    const chosen = this.draft;
    const pick = (rank) => {
      this.draft = rank;
      this.changed();
    };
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
      keys: chosen && ["-", "Escape"],
      entry: "clear",
      press: () => pick(null),
      disabled: !chosen,
    };
    return el(".card-pad", ranks, button(".quiet", clear, t("Clear")), el(".suits", suits));
  }
}

export function askCard(title, alive) {
  const pad = new CardPad(refreshDialog);
  const body = (answer) => pad.build(answer);
  const abandon = () => {
    pad.draft = null;
    refreshDialog();
  };
  // The minus key is the king here.
  return ask({ title, alive, body, abandon, watch: () => pad.draft, backKey: "." });
}

/** The keys of the common scoreboard keypad. It starts from a `standing` outcome, to change it. */
export class OutcomePad {
  constructor(changed, standing = null) {
    Object.assign(this, { changed, standing, draft: standing });
  }

  /** In mid-entry, a slip onto 7 or 9 must not ask a question for the entry's Enter to answer. */
  get keys() {
    return this.draft ? [...OUTCOME_KEYS, ..."679"] : OUTCOME_KEYS;
  }

  build(done) {
    const draft = this.draft ?? {};
    const set = (next) => {
      this.draft = next;
      this.changed();
    };
    const option = (selector, keys, pressed, change, text) => {
      const press = () => set({ ...draft, ...change });
      const attributes = { "aria-pressed": String(pressed), "data-side": change.winner };
      const toggles = !change.winner;
      return button(selector, { keys, entry: text, toggles, press, ...attributes }, t(text));
    };
    const commit = () => {
      set(null);
      done(draft);
    };
    const same = MARKS.every((mark) => (draft[mark] ?? false) === this.standing?.[mark]);
    const disabled = !draft.winner || same;
    return el(
      ".outcome-pad",
      WINNERS.map(([key, winner, text]) =>
        option(".outcome", key, draft.winner === winner, { winner }, text),
      ),
      EXTRAS.map(([keys, flag, text]) =>
        option(".extra", keys, Boolean(draft[flag]), { [flag]: !draft[flag] }, text),
      ),
      button(
        ".quiet",
        { keys: ["0", "Escape"], entry: "clear", press: () => set(null) },
        t("Clear"),
      ),
      button(".primary", { keys: "Enter", entry: "done", press: commit, disabled }, t("Confirm")),
    );
  }
}

/** Gives an outcome other than this result's, or null. */
export function askOutcome(title, result, alive) {
  const standing = Object.fromEntries(MARKS.map((mark) => [mark, result[mark]]));
  const pad = new OutcomePad(refreshDialog, standing);
  const body = (answer) => pad.build(answer);
  const abandon = () => {
    pad.draft = standing;
    refreshDialog();
  };
  // The minus key is a natural here.
  return ask({ title, alive, body, abandon, watch: () => pad.draft, backKey: "." });
}
