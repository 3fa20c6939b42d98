// The last coups, read afresh from the journal each time, and the rulings on a finished one.

import { card } from "../shared/cards.js";
import { choose } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { sayRefusal } from "../shared/messages.js";
import { handLabel, label } from "../shared/names.js";
import { Hands, outcomeText, resultTags } from "../shared/stage.js";
import { t } from "../shared/words.js";
import { complain, table } from "./context.js";
import { editHands } from "./editor.js";
import { askOutcome } from "./pads.js";
import { holdPresses } from "./presses.js";
import { rule } from "./ruling.js";

const COUPS_WANTED = 20;
const EVENTS_AT_ONCE = 500;
const FETCHES_MAX = 20;
// Of earlier shoes, the table lets only this many coups change.
const EARLIER_COUPS_MAX = 10;

export async function recallCoups() {
  const results = await holdPresses(lastResults());
  if (!results) return;
  const result = await choose({
    title: t("Last coups"),
    kind: ".wide.recall",
    items: results.map((value) => ({ value, text: summary(value) })),
    before: () => results.length === 0 && el("p.note", t("No coup has been finished yet.")),
  });
  if (result) await review(result);
}

/** The latest revision of a finished coup's result, if the journal gives it. */
export async function resultOf(wanted) {
  const find = (results) => results?.find(({ coup }) => coup === wanted);
  return find(await holdPresses(readBack(find)));
}

/** Outcomes are listed for the whole shoe, as a wrong one may only be noticed on the roads. */
async function lastResults() {
  const ofThisShoe = (results) => results.filter(({ shoe }) => shoe === table.state.shoe).length;
  const wanted = (results) =>
    Math.min(
      ofThisShoe(results) + EARLIER_COUPS_MAX,
      results.some(isOutcome) ? Number.POSITIVE_INFINITY : COUPS_WANTED,
    );
  const results = await readBack((found) => found.length >= wanted(found));
  return results?.slice(0, wanted(results));
}

/** Results, newest first, until there are `enough`. */
async function readBack(enough) {
  const latest = new Map();
  let until = table.state.seq;
  for (let left = FETCHES_MAX; left > 0 && until > 0 && !enough([...latest.values()]); left--) {
    until = Math.max(0, until - EVENTS_AT_ONCE);
    const reply = await table.command({ type: "catch_up", since: until });
    if (!reply.ok) return complain(sayRefusal(reply.error));
    // Nothing from before a fork can be changed.
    const fork = reply.events.findLastIndex(({ type }) => type === "journal_forked");
    if (fork >= 0) until = 0;
    for (const event of reply.events.slice(fork + 1).filter(({ type }) => type === "result")) {
      if (event.revision > (latest.get(event.coup)?.revision ?? 0)) latest.set(event.coup, event);
    }
  }
  return [...latest.values()].sort((one, other) => other.coup - one.coup);
}

function hasCards(result) {
  return Object.values(result.hands).some(({ cards }) => cards.length > 0);
}

function isOutcome(result) {
  return result.status !== "void" && !hasCards(result);
}

export function briefHands(hands) {
  return Object.entries(hands).map(([name, hand]) =>
    el(
      ".brief-hand",
      { "data-hand": name, title: handLabel(name) },
      el("b", el("small", handLabel(name).charAt(0)), hand.total),
      hand.cards.map(card),
    ),
  );
}

export function summary(result) {
  const words = el(
    "div",
    el(".caption", place(result)),
    el(".outcome-text", { "data-winner": result.winner ?? result.status }, outcomeText(result)),
    result.status === "corrected" && el(".caption", t("Corrected")),
  );
  return el(".brief", words, hasCards(result) && briefHands(result.hands));
}

export function place(result) {
  return t("Shoe {shoe} · Coup {coup}", { shoe: result.shoe, coup: result.number });
}

export async function correctCards(result, title, alive) {
  const { coup, revision, status } = result;
  // Its own cards bring a void coup back.
  const options = { alive, mayRemove: true, mayStand: status === "void" };
  const hands = await editHands(title, result.hands, options);
  if (hands) await rule({ type: "correct", coup, revision, hands }, title, alive);
}

async function review(result) {
  const target = { coup: result.coup, revision: result.revision };
  const alive = () => table.online;
  const correct = (title) => correctCards(result, title, alive);
  const correctOutcome = async (title) => {
    const outcome = await askOutcome(title, result, alive);
    if (outcome) await rule({ type: "correct", ...target, ...outcome }, title, alive);
  };
  const annul = (title) => rule({ type: "void", ...target }, title, alive);
  const dealt = hasCards(result);
  const keyed = isOutcome(result) || (!dealt && table.state.prompt.code === "enter-result");
  const items = [
    dealt && { text: t("Correct the cards"), run: correct },
    keyed && { text: t("Correct the result"), run: correctOutcome },
    result.status !== "void" && { text: t("Void the coup"), run: annul, danger: true },
  ].filter(Boolean);
  const hands = new Hands();
  hands.show(result.hands, { result });
  const witnesses = result.checked_by.map(label).join(", ");
  const facts = [
    outcomeText(result),
    ...resultTags(result),
    witnesses && t("Checked by: {witnesses}", { witnesses }),
  ];
  const chosen = await choose({
    title: place(result),
    items: items.map((item) => ({ ...item, value: item })),
    before: () => [dealt && hands.node, el("p.note", facts.filter(Boolean).join(" · "))],
  });
  await chosen?.run(`${chosen.text} · ${place(result)}`);
}
