// The coups that the table still lets a supervisor change, and the rulings on one of them.

import { choose } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { sayRefusal } from "../shared/messages.js";
import { label } from "../shared/names.js";
import { Hands, outcomeText, resultTags } from "../shared/stage.js";
import { list, t } from "../shared/words.js";
import { hasCards, place, summary } from "./briefs.js";
import { complain, send, table } from "./context.js";
import { duesList } from "./dues.js";
import { correctCards } from "./editor.js";
import { askOutcome } from "./pads.js";
import { rule } from "./ruling.js";

/** @typedef {import("../shared/dialog.js").Alive} Alive */
/** @typedef {(title: string, result: Wire.ResultView, alive: Alive) => Promise<void>} Change */

const UNMARKED = { banker_pair: false, player_pair: false, natural: false };
/** @type {Record<Wire.PastCoup["changes"][number], { text: () => string, run: Change }>} */
const CHANGES = {
  cards: { text: () => t("Correct the cards"), run: correctCards },
  outcome: { text: () => t("Correct the result"), run: correctOutcome },
  void: { text: () => t("Void the coup"), run: annul },
};

export async function recallCoups() {
  const coups = await pastCoups();
  if (!coups) return;
  const chosen = await choose({
    title: t("Last coups"),
    kind: ".wide.recall",
    items: coups.map((value) => ({ value, text: summary(value.result) })),
    before: () => coups.length === 0 && el("p.note", t("No coup has been finished yet.")),
  });
  if (chosen) await review(chosen);
}

/** Newest first, or null if the table did not say. */
export async function pastCoups() {
  const reply = await send({ type: "recall" });
  if (!reply.ok) complain(sayRefusal(reply.error, table.status));
  return reply.ok ? reply.coups : null;
}

/**
 * Items for `choices`, each with what it runs.
 * @param {Wire.PastCoup} past
 * @param {Alive} alive
 */
export function changesOf({ result, changes }, alive) {
  return changes.map((change) => {
    const text = CHANGES[change].text();
    const value = () => CHANGES[change].run(`${text} · ${place(result)}`, result, alive);
    return { text, value, danger: change === "void" };
  });
}

/** @param {Wire.PastCoup} past */
async function review(past) {
  const { result } = past;
  const hands = new Hands();
  hands.show(result.hands, { result });
  const witnesses = list(result.checked_by.map(label));
  const facts = [
    outcomeText(result),
    ...resultTags(result),
    witnesses && t("Checked by: {witnesses}", { witnesses }),
  ];
  const run = await choose({
    title: place(result),
    kind: ".review",
    items: changesOf(past, () => table.online),
    before: () => [
      hasCards(result) && hands.node,
      el("p.note", facts.filter(Boolean).join(" · ")),
      result.dues.length > 0 && dues(result),
    ],
  });
  await run?.();
}

/** @param {Wire.ResultView} result */
function dues({ dues, revision, number: coup }) {
  return el(
    ".dues",
    revision > 1 &&
      el(".dues-note", t("Coup {coup} has changed. This is the difference.", { coup })),
    duesList(dues, table.status),
  );
}

/** @type {Change} */
async function correctOutcome(title, result, alive) {
  const { coup, revision } = result;
  let entry = await askOutcome(title, result, alive);
  while (entry) {
    const outcome = outcomeText({ status: "final", winner: entry.winner, outcomes: {} });
    const preview = el(".preview", summary({ ...result, ...UNMARKED, ...entry, status: "final" }));
    const ruled = await rule({ type: "correct", coup, revision, ...entry }, title, {
      alive,
      preview,
      outcome,
    });
    entry = ruled || !alive() ? null : await askOutcome(title, result, alive, entry);
  }
}

/** @type {Change} */
async function annul(title, { coup, revision }, alive) {
  await rule({ type: "void", coup, revision }, title, { alive });
}
