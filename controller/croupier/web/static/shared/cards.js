// Our own card faces: one large rank and one large suit, to be read from across a table.

import { svg } from "./dom.js";

export const RANKS = [..."A23456789TJQK"];
// Each is drawn in a box of 100 by 100.
/** @type {Record<string, string>} */
export const SUITS = {
  S: "M50 2C60 22 94 38 94 60C94 82 66 86 55 70Q56 88 68 98H32Q44 88 45 70C34 86 6 82 6 60C6 38 40 22 50 2Z",
  H: "M50 96C40 76 4 56 4 30C4 2 42 -2 50 26C58 -2 96 2 96 30C96 56 60 76 50 96Z",
  D: "M50 0Q66 28 90 50Q66 72 50 100Q34 72 10 50Q34 28 50 0Z",
  C: "M38 42A22 22 0 1 1 62 42A22 22 0 1 1 54 68Q56 88 68 98H32Q44 88 46 68A22 22 0 1 1 38 42Z",
};
const BOX = { viewBox: "0 0 100 140", role: "img" };
const EDGE = { x: 1, y: 1, width: 98, height: 138, rx: 9 };

/** @param {string} rank */
export function rankText(rank) {
  return rank === "T" ? "10" : rank;
}

/** @param {string} suit */
export function suitIcon(suit) {
  const attributes = { viewBox: "0 0 100 100", "data-suit": suit, role: "img", "aria-label": suit };
  return svg("svg.suit", attributes, svg("path", { d: SUITS[suit] }));
}

/** A null card is face down; an undefined one is an empty place. @param {string | null} [code] */
export function card(code) {
  if (code === undefined) return svg("svg.card.empty", { viewBox: BOX.viewBox }, svg("rect", EDGE));
  if (code === null) return back();
  const [rank, suit] = code;
  return svg(
    "svg.card.face",
    { ...BOX, "aria-label": code, "data-card": code, "data-suit": suit },
    svg("rect", EDGE),
    svg("text", { x: 50, y: 61 }, rankText(rank)),
    svg("path", { d: SUITS[suit], transform: "translate(24 75) scale(.52)" }),
  );
}

function back() {
  return svg(
    "svg.card.back",
    { ...BOX, "aria-label": "?", "data-card": "down" },
    svg("rect", EDGE),
    svg("rect.inlay", { x: 8, y: 8, width: 84, height: 124, rx: 4 }),
    svg("path.lattice", { d: "M50 16L86 70L50 124L14 70ZM50 32L75 70L50 108L25 70Z" }),
    svg("path.jewel", { d: SUITS.D, transform: "translate(34 54) scale(.32)" }),
  );
}
