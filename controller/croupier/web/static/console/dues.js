// At a French table with chips: what the croupier must now hand back, pay or take.
// It follows from how the bank changes between two states, so the last is kept over a reload.

import { coveredOf, hasCovered } from "../shared/bank.js";
import { el, paint } from "../shared/dom.js";
import { money } from "../shared/money.js";
import { recall, remember } from "../shared/storage.js";
import { t } from "../shared/words.js";

const SIGNS = { win: 1, lose: -1 };
const VERBS = {
  take: { text: "Take" },
  pay: { text: "Pay" },
  back: { text: "Hand back" },
  cagnotte: { text: "Cagnotte" },
};

export class Dues {
  node = el(".dues", { role: "status" });

  show(state, board, status) {
    this.node.hidden = !state.bank || board.betting !== "chips";
    if (this.node.hidden) return;
    const lines = follow(state).filter(({ amount }) => amount !== 0);
    const one = ({ seat, amount }) =>
      el(".due", seat && el("span", seat), el("b", money(amount, status)));
    paint(this.node, lines, () =>
      Object.entries(VERBS).map(([verb, { text }]) => {
        const those = lines.filter((due) => due.verb === verb);
        const row = [el(".caption", t(text)), el(".amounts", those.map(one))];
        return those.length > 0 && el(".duty", { "data-due": verb }, row);
      }),
    );
  }
}

function follow({ table, journal, seq, coup, phase, bank, alerts, last_result: result }) {
  const key = `dues/${table}`;
  const told = alerts.findLast(({ code }) => code === "chips-due")?.id ?? 0;
  const now = { journal, seq, coup, phase, bank, result, told };
  const kept = recall(key);
  const memory = kept?.last.journal === journal ? kept : { last: now, lines: [], played: null };
  if (memory.last.seq < seq || memory !== kept) {
    advance(memory, memory.last, now);
    remember(key, { ...memory, last: now });
  }
  return memory.lines;
}

function advance(memory, before, now) {
  const [was, is] = [before.result, now.result];
  const ended = is && (is.coup !== was?.coup || is.revision !== was.revision);
  const closed = before.phase === "betting" && now.phase !== "betting";
  const covered = hasCovered(now.bank) && !hasCovered(before.bank);
  const refunded = before.bank.stakes.length > 0 && now.bank.stakes.length === 0;
  // The alert for an earlier coup's change already counts a bank that it takes from its holder.
  const alerted = now.told > before.told;
  if (ended && is.revision === 1) {
    memory.played = before.coup === is.coup ? before : null;
    memory.lines = memory.played ? settlement(before, now) : [];
  } else if (ended) {
    const known = memory.played?.coup === is.coup && was?.coup === is.coup;
    memory.lines = known ? correction(memory.played.bank, before, now) : [];
  } else if (refunded && now.phase !== "betting") {
    memory.lines = stakesOf(before);
  } else if (now.phase === "betting" && before.phase !== "betting") {
    memory.lines = before.coup ? [] : handedOn(before.bank, now.bank);
  } else if ((closed || covered) && now.coup === before.coup) {
    memory.lines = covered ? surplus(before.bank, now.bank) : [];
  } else if (!before.coup && !alerted) {
    memory.lines.push(...handedOn(before.bank, now.bank));
  }
}

function line(verb, seat, amount) {
  return { verb, seat, amount };
}

function bySeat(stakes, amountOf) {
  const sums = new Map();
  for (const stake of stakes) sums.set(stake.seat, (sums.get(stake.seat) ?? 0) + amountOf(stake));
  return [...sums];
}

function won({ covered }, outcomes) {
  const parts = Object.entries(covered);
  return parts.reduce((sum, [hand, amount]) => sum + amount * (SIGNS[outcomes[hand]] ?? 0), 0);
}

function payOrTake([seat, amount]) {
  return line(amount > 0 ? "pay" : "take", seat, Math.abs(amount));
}

/** Trimmed stakes, and the part of the bank that nobody covered. */
function surplus(open, closed) {
  const trimmed = bySeat(closed.stakes, (stake) => stake.stake - coveredOf(stake));
  const uncovered = [open.holder, open.amount - closed.amount];
  return [...trimmed, uncovered].map(([seat, amount]) => line("back", seat, amount));
}

/** Whatever is still on the table goes back. */
function stakesOf({ bank }) {
  const up = bySeat(bank.stakes, hasCovered(bank) ? coveredOf : ({ stake }) => stake);
  return up.map(([seat, amount]) => line("back", seat, amount));
}

function settlement(before, { bank, result }) {
  const { stakes, holder, amount } = before.bank;
  if (carriesOver(stakes, bank)) return [];
  const nets = bySeat(stakes, (stake) => won(stake, result.outcomes));
  const level = stakesOf(before).filter(({ seat }) => new Map(nets).get(seat) === 0);
  const cagnotte = bank.cagnotte - before.bank.cagnotte;
  const left = nets.reduce((sum, [, net]) => sum - net, amount - cagnotte);
  const leaves = holder && !bank.holder;
  return [
    ...nets.map(payOrTake),
    ...level,
    line("cagnotte", null, cagnotte),
    ...(leaves ? [line(left < 0 ? "take" : "back", holder, Math.abs(left))] : []),
  ];
}

/** The difference from what was paid before, and whatever was put up for a coup now called off. */
function correction({ stakes, holder }, before, now) {
  const change = (stake) => won(stake, now.result.outcomes) - won(stake, before.result.outcomes);
  const changes = bySeat(stakes, change);
  const cagnotte = now.bank.cagnotte - before.bank.cagnotte;
  const gain = changes.reduce((sum, [, net]) => sum - net, -cagnotte);
  const seats = new Set([holder, before.bank.holder, ...Object.keys(before.bank.bids)]);
  const bankers = [...seats].filter(Boolean).map((seat) => {
    const released = inTheBank(before.bank, seat) - inTheBank(now.bank, seat);
    return [seat, released + (seat === holder ? gain : 0)];
  });
  const calledOff = !now.coup && !carriesOver(stakes, before.bank) ? stakesOf(before) : [];
  const moves = [...changes, ...bankers].map(payOrTake);
  return [...moves, ...calledOff, line("cagnotte", null, cagnotte)];
}

function inTheBank({ holder, amount, bids }, seat) {
  return seat === holder ? amount : (bids[seat] ?? 0);
}

/** After a tie, the same stakes stay up. */
function carriesOver(stakes, bank) {
  return stakes.some(({ id }) => bank.stakes.some((stake) => stake.id === id));
}

/** A bank that is passed, or the bids that lost an auction. */
function handedOn(before, now) {
  if (before.holder) return now.holder ? [] : [line("back", before.holder, before.amount)];
  const outbid = Object.entries(before.bids).filter(([seat]) => now.holder && seat !== now.holder);
  return outbid.map(([seat, amount]) => line("back", seat, amount));
}
