// The last coups, read afresh from the journal each time, and the rulings on a finished one.

import { card } from "../shared/cards.js";
import { choose } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { Hands, outcomeText, resultTags } from "../shared/stage.js";
import { handLabel, label, say, t } from "../shared/words.js";
import { complain, table } from "./context.js";
import { editHands } from "./editor.js";
import { rule } from "./ruling.js";

const COUPS_WANTED = 20;
const EVENTS_AT_ONCE = 500;
const FETCHES_MAX = 20;
// Of earlier shoes, the table lets only this many coups change.
const EARLIER_COUPS_MAX = 10;

export async function recallCoups() {
  const results = await lastResults();
  if (!results) return;
  const result = await choose({
    title: t("Last coups"),
    kind: ".wide.recall",
    items: results.map((value) => ({ value, text: summary(value) })),
    before: () => results.length === 0 && el("p.note", t("No coup has been finished yet.")),
  });
  if (result) await review(result);
}

async function lastResults() {
  const latest = new Map();
  let until = table.state.seq;
  for (
    let fetches = 0;
    until > 0 && latest.size < COUPS_WANTED && fetches < FETCHES_MAX;
    fetches++
  ) {
    until = Math.max(0, until - EVENTS_AT_ONCE);
    const reply = await table.command({ type: "catch_up", since: until });
    if (!reply.ok) return complain(say(reply.error.message));
    for (const event of reply.events.filter(({ type }) => type === "result")) {
      if (event.revision > (latest.get(event.coup)?.revision ?? 0)) latest.set(event.coup, event);
    }
  }
  const newestFirst = [...latest.values()].sort((one, other) => other.coup - one.coup);
  const ofThisShoe = newestFirst.filter(({ shoe }) => shoe === table.state.shoe).length;
  return newestFirst.slice(0, Math.min(COUPS_WANTED, ofThisShoe + EARLIER_COUPS_MAX));
}

function summary(result) {
  const hands = Object.entries(result.hands).map(([name, hand]) =>
    el(
      ".brief-hand",
      { "data-hand": name, title: handLabel(name) },
      el("b", el("small", handLabel(name).charAt(0)), hand.total),
      hand.cards.map(card),
    ),
  );
  const words = el(
    "div",
    el(".caption", place(result)),
    el(".outcome-text", { "data-winner": result.winner ?? result.status }, outcomeText(result)),
    result.status === "corrected" && el(".caption", t("Corrected")),
  );
  return el(".brief", words, hands);
}

function place(result) {
  return t("Shoe {} · Coup {}", result.shoe, result.number);
}

async function review(result) {
  const target = { coup: result.coup, revision: result.revision };
  const alive = () => table.online;
  const correct = async (title) => {
    const hands = await editHands(title, result.hands, { alive, mayRemove: true });
    if (hands) await rule({ type: "correct", ...target, hands }, title, alive);
  };
  const annul = (title) => rule({ type: "void", ...target }, title, alive);
  const hasCards = Object.values(result.hands).some(({ cards }) => cards.length > 0);
  const items = [
    hasCards && { text: t("Correct the cards"), run: correct },
    result.status !== "void" && { text: t("Void the coup"), run: annul, danger: true },
  ].filter(Boolean);
  const hands = new Hands();
  hands.show(result.hands, { result });
  const witnesses = result.checked_by.map(label).join(", ");
  const facts = [
    outcomeText(result),
    ...resultTags(result),
    witnesses && t("Checked by: {}", witnesses),
  ];
  const chosen = await choose({
    title: place(result),
    items: items.map((item) => ({ ...item, value: item })),
    before: () => [hasCards && hands.node, el("p.note", facts.filter(Boolean).join(" · "))],
  });
  await chosen?.run(`${chosen.text} · ${place(result)}`);
}
