// The dealer's one next action: the prompt, and the button or pad that answers it.

import { el, paint } from "../shared/dom.js";
import { button } from "../shared/keys.js";
import { sayPrompt } from "../shared/messages.js";
import { countdown } from "../shared/stage.js";
import { t } from "../shared/words.js";
import { seatButtons } from "./banking.js";
import { act, table } from "./context.js";
import { CardPad, OutcomePad, RANK_KEYS } from "./pads.js";
import { openTable } from "./period.js";
import { refuse } from "./presses.js";
import { superviseHold } from "./supervisor.js";

const LONG_PROMPT = 30;
const SUPERVISE = { keys: "Enter", press: superviseHold, harmless: true };
const OPEN = { keys: "Enter", press: openTable, harmless: true };
/**
 * For a prompt's code or else its action: the offer that answers it, and the button's words.
 * @type {Record<string, [Partial<Wire.Offer>, () => string] | undefined>}
 */
const ANSWERS = {
  betting: [{ type: "close_betting" }, () => t("No more bets")],
  paused: [{ type: "pause", paused: false }, () => t("Resume play")],
  "open-betting": [{ type: "open_betting" }, () => t("Open betting")],
  "new-shoe": [{ type: "new_shoe", join: false }, () => t("New shoe")],
  confirm: [{ type: "confirm" }, () => t("Confirm")],
  reveal: [{ type: "reveal" }, () => t("Cards are face up")],
};

export class NextAction {
  /** @type {CardPad | OutcomePad | null} */
  pad = null;
  /** The keys that no other action may have, as the dealer may be keying an entry. @type {string[]} */
  taken = [];
  /** @type {string | undefined} */
  #turn;
  /** @type {string | null} */
  #afterPad = null;
  #words = el(".prompt", { role: "status" });
  #answer = el(".answer");

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
    this.node = el("section.next-action.panel", countdown(table), this.#words, this.#answer);
    // A rank too many falls where the pad was, and its suit would fall on "Confirm".
    this.node.addEventListener("pointerdown", ({ target }) => {
      const missed = target instanceof Element && !target.closest("button");
      if (this.taken.length > 0 && missed) refuse();
    });
    addEventListener("refusal", () => {
      if (!this.pad?.draft) return;
      this.pad.draft = null;
      changed();
    });
  }

  /** @param {Wire.State} state */
  show(state) {
    const { prompt, hold, bank, offers } = state;
    const entry = entryOffer(prompt);
    this.#choosePad(state, entry);
    this.#answer.dataset.about = [this.#turn, prompt.to, prompt.seat].join();
    const main = mainOffer(prompt);
    Object.assign(this.node.dataset, { action: prompt.action, side: prompt.to ?? "" });
    this.node.classList.toggle("with-pad", Boolean(this.pad));
    const { calls, order } = sayPrompt(prompt);
    const seat = prompt.code === "choose" && prompt.seat;
    this.#words.classList.toggle("long", order.length > LONG_PROMPT);
    paint(this.#words, [prompt.text, seat], () => [
      calls && el("p", `${calls} `),
      el("h2", order),
      seat && el("p", t("{seat} to speak", { seat })),
    ]);
    const closed = prompt.code === "closed";
    const asked = bank && [table.online, prompt.code, offers, bank.stakes.length > 0];
    paint(this.#answer, [entry, main, this.pad?.draft, Boolean(hold), closed, asked], () => [
      seatButtons(state),
      this.#buildPad(entry?.turn),
      main && button(".primary", { keys: "Enter", press: () => act(main.offer) }, main.text),
      hold && button(".primary", SUPERVISE, t("Supervisor")),
      closed && button(".primary", OPEN, t("Open the table")),
    ]);
  }

  #buildPad(turn = "") {
    return this.pad instanceof CardPad
      ? this.pad.build((card) => act({ type: "enter_card", turn, card }))
      : this.pad?.build((outcome) => act({ type: "enter_result", turn, ...outcome }));
  }

  /**
   * @param {Wire.State} state
   * @param {Wire.Offer | undefined} entry
   */
  #choosePad(state, entry) {
    const moment = [state.coup, state.prompt.text].join();
    if (this.pad) this.#afterPad = moment;
    else if (moment !== this.#afterPad) this.#afterPad = null;
    if (entry?.turn !== this.#turn) {
      // Half an entry must not be carried over to another card.
      const lost = this.pad?.draft;
      const Pad = entry?.type === "enter_result" ? OutcomePad : CardPad;
      this.#turn = entry?.turn;
      this.pad = entry ? new Pad(this.changed) : null;
      if (lost) refuse(t("The screen changed, so a key was not taken."));
    }
    // A card too many may come whenever cards are keyed, and straight after one that was not read.
    const keying = state.by_hand || !table.status.devices.shoe || this.#afterPad;
    this.taken = this.pad?.keys ?? (keying ? RANK_KEYS : []);
  }
}

/** @param {Wire.Prompt} prompt */
function entryOffer(prompt) {
  const wantsFace = ["draw", "enter"].includes(prompt.action) || prompt.code === "turn-burn-card";
  if (!wantsFace) return undefined;
  return (
    table.offer({ type: "enter_result" }) ?? table.offer({ type: "enter_card", card: undefined })
  );
}

/** @param {Wire.Prompt} prompt */
function mainOffer(prompt) {
  const faceDown = table.offer({ type: "enter_card", card: null });
  if (faceDown && prompt.code === "burn") return { offer: faceDown, text: t("Cards are burned") };
  if (faceDown && prompt.action === "draw") return { offer: faceDown, text: t("Dealt face down") };
  const [wanted, text] = ANSWERS[prompt.code] ?? ANSWERS[prompt.action] ?? [];
  const offer = wanted && table.offer(prompt.to ? { ...wanted, hand: prompt.to } : wanted);
  return offer && text && { offer, text: text() };
}
