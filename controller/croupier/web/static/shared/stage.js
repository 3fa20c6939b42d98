// The hands on the felt, and what the table has to say of them.

import { turnText } from "./bank.js";
import { card } from "./cards.js";
import { el, paint, range, svg } from "./dom.js";
import { shrinkToFit } from "./fit.js";
import { handLabel, label } from "./names.js";
import { isFrenchGame, number, t } from "./words.js";

/** The places that the felt has for one hand's cards. */
export const HAND_SIZE_MAX = 3;
/** @type {Record<string, () => string>} */
const WINS = {
  player: () => t("Player wins"),
  banker: () => t("Banker wins"),
  tie: () => t("Tie"),
};
/** @type {Record<string, { text: (side: string) => string, colour: string }>} */
const SIDE_OUTCOMES = {
  win: { text: (side) => t("{side} wins", { side }), colour: "player" },
  lose: { text: (side) => t("{side} loses", { side }), colour: "banker" },
  tie: { text: (side) => t("{side} ties", { side }), colour: "tie" },
};
const VERDICTS = { match: "✓", mismatch: "✕", unsure: "?", pending: "…" };
const HURRY_SECONDS = 5;

/** @typedef {Pick<Wire.ResultView, "status" | "winner" | "outcomes">} Outcome */

/**
 * The last result stays up until the next deal. Stakes that stay up after a tie open the next coup
 * at once, so that result stays until a card is drawn.
 * @param {Wire.State} state
 */
export function resultOnShow(state) {
  if (state.closed) return null;
  const between = ["ready", "betting", "shoe-ended"].includes(state.phase) || awaitsReplay(state);
  return between && state.last_result?.shoe === state.shoe ? state.last_result : null;
}

/** @param {Wire.State} state */
function awaitsReplay({ phase, bank, hands }) {
  return phase === "dealing" && Boolean(bank?.carried) && !hasCards(hands);
}

/** @param {Wire.State["hands"]} hands */
function hasCards(hands) {
  return Object.values(hands).some(({ cards }) => cards.length > 0);
}

/** @param {Outcome} result */
export function outcomeText(result, game = document.documentElement.dataset.game) {
  if (result.status === "void") return t("Void");
  if (result.winner === "player" && game === "chemin-de-fer") return t("Ponte wins");
  if (result.winner) return WINS[result.winner]?.() ?? result.winner;
  return sideOutcomes(result)
    .map(({ text }) => text)
    .join(" · ");
}

/** Banque has an outcome for each tableau, here from left to right. @param {Outcome} result */
function sideOutcomes({ outcomes }) {
  return Object.keys(outcomes)
    .sort()
    .map((side) => {
      const { text, colour } = SIDE_OUTCOMES[outcomes[side]];
      return { text: text(label(side)), colour };
    });
}

/** @param {Wire.ResultView} result */
export function resultTags(result) {
  return [
    result.status === "corrected" && t("Corrected"),
    result.natural && t("Natural"),
    result.player_pair && !isFrenchGame() && t("Player Pair"),
    result.banker_pair && !isFrenchGame() && t("Banker Pair"),
    result.free_hand && t("Free hand"),
  ].filter((tag) => tag !== false);
}

/** @param {Wire.State} state */
export function notices(state) {
  return [
    state.last_hand && el(".notice.last-hand", t("Last hand")),
    state.cut_card &&
      !state.last_hand &&
      state.phase !== "shoe-ended" &&
      el(".notice", t("Cut card is out")),
    state.free_hand && el(".notice", t("Free hand")),
  ].filter((notice) => notice !== false);
}

/** One panel for each hand that the table names. */
export class Hands {
  node = el(".hands");
  /** @type {Map<string, ReturnType<typeof panel>>} */
  #panels = new Map();

  /**
   * @param {Wire.State["hands"]} hands
   * @param {object} [marks]
   * @param {Outcome | null} [marks.result]
   * @param {Wire.State["readings"]} [marks.readings]
   * @param {string | null} [marks.next] The hand that the dealer turns to.
   * @param {Record<string, string | null>} [marks.seats] Who holds each hand.
   */
  show(hands, { result = null, readings = {}, next = null, seats = {} } = {}) {
    const names = Object.keys(hands);
    paint(this.node, names, () => {
      this.#panels = new Map(names.map((name) => [name, panel(name)]));
      return [...this.#panels.values()].map(({ node }) => node);
    });
    this.node.dataset.count = String(names.length);
    for (const [name, { node, title, total, places }] of this.#panels) {
      const hand = hands[name];
      paint(title, seats[name], () => [handLabel(name), seats[name] && el("small", seats[name])]);
      total.textContent = String(hand.total ?? "");
      node.dataset.outcome = outcomeOf(name, result);
      node.classList.toggle("next", name === next);
      places.forEach(({ face, mark }, index) => {
        const verdict = readings[name]?.[index]?.verdict;
        paint(face, [index < hand.cards.length, hand.cards[index]], () => card(hand.cards[index]));
        paint(mark, verdict, () => verdict && verdictMark(verdict));
      });
    }
  }
}

/** @param {keyof typeof VERDICTS} verdict */
export function verdictMark(verdict) {
  return el(".verdict", { "data-verdict": verdict }, el("b", VERDICTS[verdict]), label(verdict));
}

/** @param {string} name */
function panel(name) {
  const total = el(".total");
  const places = range(HAND_SIZE_MAX).map(() => ({ face: el(".face-place"), mark: el(".mark") }));
  const cards = places.map(({ face, mark }) => el(".place", face, mark));
  const title = el("h2");
  const heading = el("header", title, total);
  const node = el("section.hand", { "data-hand": name }, heading, el(".cards", cards));
  return { node, title, total, places };
}

/**
 * @param {string} name
 * @param {Outcome | null} result
 */
function outcomeOf(name, result) {
  if (!result) return "";
  if (result.status === "void") return "void";
  if (result.winner === "tie") return "tie";
  if (result.winner) return result.winner === name ? "win" : "lose";
  return result.outcomes[name] ?? "";
}

/**
 * Who holds each hand of a French game, while it is being played.
 * @param {Wire.State} state
 * @returns {Record<string, string | null>}
 */
export function seatsOf({ bank, phase }) {
  const playing = bank && ["dealing", "held"].includes(phase);
  return playing ? { ...bank.players, banker: bank.holder } : {};
}

/**
 * A ring that empties as betting runs out. It hides itself at other times.
 * @param {import("./table.js").Table} table
 */
export function countdown(table) {
  const circle = { cx: 50, cy: 50, r: 45, pathLength: 1 };
  const arc = svg("circle.arc", circle);
  const digits = svg("text", { x: 50, y: 50 });
  const ring = svg("svg", { viewBox: "0 0 100 100" }, svg("circle.track", circle), arc, digits);
  const node = el(".countdown", { role: "timer", hidden: true }, ring);
  const tick = () => {
    const left = table.secondsLeft;
    node.hidden = left === null;
    if (left === null) return;
    digits.textContent = number(Math.ceil(left));
    arc.setAttribute("stroke-dasharray", `${left / (table.state.betting_seconds ?? left)} 1`);
    node.classList.toggle("hurry", left <= HURRY_SECONDS);
  };
  table.addEventListener("change", tick);
  setInterval(tick, 200);
  return node;
}

/** The hands, the call and the countdown, as players see them. */
export class Stage {
  #hands = new Hands();
  #call = el(".call", { role: "status" });
  #notices = el(".notices");
  #centre = el(".centre");

  /** @param {import("./table.js").Table} table */
  constructor(table) {
    this.#centre.append(countdown(table), this.#call, this.#notices);
    this.node = el(".stage.panel", this.#hands.node, this.#centre);
    new ResizeObserver(() => shrinkToFit(this.#centre, spills)).observe(this.#centre);
  }

  /** @param {Wire.State} state */
  show(state) {
    const result = resultOnShow(state);
    const hands = { ...state.hands, ...result?.hands };
    const words = turnText(state) || phaseText(state);
    const burned = state.number === 0 || state.phase === "burning" ? state.burn_card : null;
    this.#hands.show(hands, { result, seats: result ? {} : seatsOf(state) });
    this.node.dataset.phase = state.phase;
    this.node.classList.toggle("no-cards", state.prompt.code === "enter-result");
    paint(this.#call, [result, words, burned], () => [
      burned && card(burned),
      result && winner(result),
      words && el(".phase", words),
    ]);
    const flags = [state.last_hand, state.cut_card, state.free_hand, state.phase];
    paint(this.#notices, flags, () => notices(state));
    shrinkToFit(this.#centre, spills);
  }
}

/**
 * The call has a fixed place, so that the cards never move, but its length depends on the language
 * and on how much there is to say.
 * @param {HTMLElement} box
 */
function spills(box) {
  const { top, bottom, left, right } = box.getBoundingClientRect();
  const outside = [...box.children]
    .map((part) => part.getBoundingClientRect())
    .filter(({ height }) => height > 0)
    .some(
      (part) =>
        part.top < top || part.bottom > bottom || part.left < left - 1 || part.right > right + 1,
    );
  const words = [...box.querySelectorAll(".winner, .phase, .notice")];
  return outside || words.some(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth + 1);
}

/** @param {Wire.ResultView} result */
function winner(result) {
  const whole = { text: outcomeText(result), colour: result.winner ?? result.status };
  const parts = result.winner || result.status === "void" ? [whole] : sideOutcomes(result);
  return [
    el(
      ".winners",
      parts.map((part) => el(".winner", { "data-winner": part.colour }, part.text)),
    ),
    el(".tags.caption", resultTags(result).join(" · ")),
  ];
}

/** @param {Wire.State} state */
function phaseText(state) {
  if (state.closed) return t("Table closed");
  switch (state.phase) {
    case "betting":
      return t("Place your bets");
    case "dealing":
      if (awaitsReplay(state)) return t("The stakes stay up");
      return hasCards(state.hands) ? t("Dealing") : t("No more bets");
    case "held":
      return t("Please wait for the supervisor");
    case "burning":
      return t("New shoe");
    case "shoe-ended":
      return t("End of the shoe");
    case "ready":
      if (state.paused) return t("Paused");
      return state.number === 0 ? t("Welcome") : null;
    default:
      return label(state.phase);
  }
}
