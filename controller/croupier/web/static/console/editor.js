import { card } from "../shared/cards.js";
import { ask } from "../shared/dialog.js";
import { el, range } from "../shared/dom.js";
import { button } from "../shared/keys.js";
import { handLabel } from "../shared/names.js";
import { HAND_SIZE_MAX } from "../shared/stage.js";
import { t } from "../shared/words.js";
import { askCard } from "./pads.js";

/**
 * Lets a supervisor change or add cards. Gives each hand's list of cards, or null.
 * Only with `mayStand` can they be given back unchanged.
 */
export async function editHands(title, shown, { alive, mayRemove = false, mayStand = false }) {
  const hands = Object.fromEntries(
    Object.entries(shown).map(([name, { cards }]) => [name, [...cards]]),
  );
  const recorded = JSON.stringify(hands);
  for (;;) {
    const ready = mayStand || JSON.stringify(hands) !== recorded;
    const body = (answer) => layout(hands, { mayRemove, ready }, answer);
    const step = await ask({ title, alive, body });
    if (!step) return null;
    if (step.done) return hands;
    if (step.remove) {
      hands[step.hand].pop();
    } else {
      const picked = await askCard(
        t("{hand}: card {number}", { hand: handLabel(step.hand), number: step.index + 1 }),
        alive,
      );
      if (picked) hands[step.hand][step.index] = picked;
    }
  }
}

function layout(hands, { mayRemove, ready }, answer) {
  const rows = Object.entries(hands).map(([hand, cards], row) => {
    const places = range(HAND_SIZE_MAX).map((index) => {
      const options = {
        keys: String(row * HAND_SIZE_MAX + index + 1),
        press: () => answer({ hand, index }),
        disabled: index > cards.length,
      };
      return button(".slot", options, card(cards[index]));
    });
    const remove = { keys: "/*+"[row], press: () => answer({ hand, remove: true }) };
    return el(
      ".edited-hand",
      { "data-hand": hand },
      el("h3", handLabel(hand)),
      el(".slots", places),
      mayRemove &&
        cards.length === HAND_SIZE_MAX &&
        button(".quiet", remove, t("Remove the third card")),
    );
  });
  const done = { keys: "Enter", press: () => answer({ done: true }), disabled: !ready };
  return [
    el("p.note", t("Choose a card to change or add")),
    el(".edited-hands", rows),
    button(".primary", done, t("Continue")),
  ];
}
