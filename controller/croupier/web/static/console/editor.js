// A supervisor changes or adds cards. The table says at each step what they would lead to.

import { card } from "../shared/cards.js";
import { ask, refreshDialog } from "../shared/dialog.js";
import { el, range } from "../shared/dom.js";
import { button } from "../shared/keys.js";
import { sayRefusal } from "../shared/messages.js";
import { handLabel } from "../shared/names.js";
import { HAND_SIZE_MAX, outcomeText } from "../shared/stage.js";
import { t } from "../shared/words.js";
import { briefHands, consequences, foretold, resultOf } from "./briefs.js";
import { table } from "./context.js";
import { askCard } from "./pads.js";
import { rule } from "./ruling.js";

/** @typedef {import("../shared/dialog.js").Alive} Alive */
/** @typedef {{ coup: number, revision: number | null, hands: Record<string, (string | null)[]> }} Edits */
/** @typedef {{ preview: Wire.Preview | null, objection: Wire.Refusal | null }} Opinion */
/** @typedef {{ hand: string, index: number } | { shorten: string } | { sign: Wire.Preview }} Step */

/**
 * The edits last until they are signed, or until the supervisor backs out of the editor itself.
 * @param {string} title
 * @param {Pick<Edits, "coup" | "revision"> & Pick<Wire.State, "hands">} coup
 * @param {Alive} alive
 */
export async function correctCards(title, { coup, revision, hands: recorded }, alive) {
  const hands = Object.fromEntries(
    Object.entries(recorded).map(([name, { cards }]) => [name, [...cards]]),
  );
  const edits = { coup, revision, hands };
  while (alive()) {
    const step = await askStep(title, edits, alive);
    if (!step) return;
    if ("sign" in step) {
      if (await sign(title, edits, step.sign, alive)) return;
    } else if ("shorten" in step) {
      hands[step.shorten].pop();
    } else {
      const place = { hand: handLabel(step.hand), number: step.index + 1 };
      const picked = await askCard(t("{hand}: card {number}", place), alive);
      if (picked) hands[step.hand][step.index] = picked;
    }
  }
}

/**
 * @param {string} title
 * @param {Edits} edits
 * @param {Wire.Preview} preview
 * @param {Alive} alive
 */
function sign(title, { coup, revision, hands }, preview, alive) {
  // A coup in progress has no result until it is finished as usual.
  const result = revision !== null && resultOf(preview);
  const faces = Object.entries(hands).map(([name, cards]) => [name, cards.filter(Boolean)]);
  return rule(
    revision === null
      ? { type: "resume", coup, cards: preview.cards }
      : { type: "correct", coup, revision, hands: Object.fromEntries(faces) },
    title,
    { alive, preview: foretold(preview), outcome: result ? outcomeText(result) : undefined },
  );
}

/**
 * @param {string} title
 * @param {Edits} edits
 * @param {Alive} alive
 * @returns {Promise<Step | null>}
 */
async function askStep(title, edits, alive) {
  /** @type {Opinion} */
  let opinion = { preview: null, objection: null };
  let askedAt = -1;
  const consult = async () => {
    if (askedAt === table.state.seq) return;
    askedAt = table.state.seq;
    const reply = await table.command({ type: "preview", ...edits });
    opinion = reply.ok
      ? { preview: reply.preview, objection: reply.objection }
      : { preview: null, objection: reply.error };
    refreshDialog();
  };
  consult();
  table.addEventListener("change", consult);
  /** @param {import("../shared/dialog.js").Answer<Step>} answer */
  const body = (answer) => layout(edits, opinion, answer);
  const step = await ask({ title, kind: ".wide.editor", alive, watch: () => opinion, body });
  table.removeEventListener("change", consult);
  return step;
}

/**
 * @param {Edits} edits
 * @param {Opinion} opinion
 * @param {(step: Step) => void} answer
 */
function layout({ hands, revision }, { preview, objection }, answer) {
  // The table may give a card to another hand, or to none. Its totals are then not these cards'.
  const relaid = Object.entries(preview?.hands ?? {}).some(
    ([hand, { cards }]) => cards.join() !== hands[hand].join(),
  );
  const rows = Object.entries(hands).map(([hand, cards], row) => {
    const places = range(HAND_SIZE_MAX).map((index) => {
      const options = {
        keys: String(row * HAND_SIZE_MAX + index + 1),
        press: () => answer({ hand, index }),
        disabled: index > cards.length,
      };
      return button(".slot", options, card(cards[index]));
    });
    const shorten = {
      keys: "/*+"[row],
      press: () => answer({ shorten: hand }),
      disabled: cards.length < HAND_SIZE_MAX,
    };
    return el(
      ".edited-hand",
      { "data-hand": hand },
      el("h3", handLabel(hand), el("b", !relaid && preview?.hands[hand].total)),
      el(".slots", places),
      revision !== null && button(".quiet", shorten, t("Remove the third card")),
    );
  });
  const untouched = objection?.args.case === "same-cards";
  const done = {
    keys: "Enter",
    press: () => preview && answer({ sign: preview }),
    disabled: !preview || Boolean(objection),
  };
  return [
    el(".edited-hands", rows),
    el(
      ".preview",
      { role: "status" },
      preview && relaid && briefHands(preview.hands),
      untouched
        ? el("p.note", t("Choose a card to change or add"))
        : preview && consequences(preview),
      objection && !untouched && el("p.complaint", sayRefusal(objection, table.status)),
    ),
    button(".primary", done, t("Continue")),
  ];
}
