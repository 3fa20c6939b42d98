// Shows how learning stands. It runs in the program, so a reload or a hidden tab loses nothing.

import { ask, causeOf, element, part, SUITS, spelled } from "./page.js";

/** @typedef {{ looks: number, read: number, wrong: number }} Marks */
/**
 * @typedef {object} Status
 * @property {"unfit" | "ready" | "dealing" | "studying" | "learned" | "unsaved" | "failed"} stage
 * @property {string} advice
 * @property {string[] | null} missing
 * @property {number} drawn
 * @property {number} matched
 * @property {[boolean, string] | null} shoe
 * @property {boolean} keyboard
 * @property {[Marks, Marks] | null} scores
 * @property {string | null} refusal
 */

const PAUSE_MS = 250;
const DECK = Object.keys(SUITS).flatMap((suit) => [..."A23456789TJQK"].map((rank) => rank + suit));
const scan = /** @type {HTMLInputElement} */ (part("scan"));
let shown = "";

/**
 * @param {string} id
 * @param {string | null} text Null hides it.
 */
function say(id, text) {
  part(id).hidden = !text;
  // A screen reader would repeat text that was drawn again.
  if (part(id).textContent !== (text ?? "")) part(id).textContent = text;
}

/** @param {Status} status */
function showCards({ missing, drawn, matched }) {
  part("progress").hidden = !missing;
  if (!missing) return;
  const cards = DECK.map((card) => {
    const wanted = missing.includes(card);
    const item = element("li", spelled(card));
    item.classList.toggle("missing", wanted);
    item.classList.toggle("red", "HD".includes(card[1]));
    item.setAttribute("aria-label", `${spelled(card)} ${wanted ? "missing" : "seen"}`);
    return item;
  });
  part("deck").replaceChildren(...cards);
  const rest = missing.length ? " The white ones are missing." : "";
  say("count", `${DECK.length - missing.length} of ${DECK.length} cards seen.${rest}`);
  say("tally", `Drawn from the shoe: ${drawn}. Matched with a picture: ${matched}.`);
}

/** @param {Status["scores"]} scores */
function showScores(scores) {
  part("scores").hidden = !scores;
  const rows = (scores ?? []).map(({ looks, read, wrong }, at) => {
    const [row, name] = [element("tr", ""), element("th", at ? "After" : "Before")];
    name.setAttribute("scope", "row");
    row.append(name, element("td", `${read} of ${looks}`), element("td", `${wrong}`));
    return row;
  });
  part("score-rows").replaceChildren(...rows);
}

/** @param {Status} status */
function show(status) {
  if (shown === JSON.stringify(status)) return;
  shown = JSON.stringify(status);
  const { stage, shoe } = status;
  const busy = stage === "dealing" || stage === "studying";
  document.body.classList.toggle("learning", busy);
  say("next", status.advice);
  part("next").classList.toggle("good", stage === "learned");
  part("next").classList.toggle("bad", stage === "failed" || stage === "unsaved");
  say("refusal", status.refusal);
  say("shoe", shoe && `Shoe: ${shoe[1]}`);
  part("shoe").className = `note ${shoe?.[0] ? "good" : "bad"}`;
  showCards(status);
  showScores(status.scores);
  part("learn").hidden = busy || stage === "unfit";
  part("stop").hidden = !busy;
  part("save-deck").hidden = stage !== "unsaved";
  part("scanner").hidden = !(busy && status.keyboard);
  if (busy && status.keyboard) scan.focus();
}

/**
 * @param {string} method
 * @param {string} path
 * @param {string} [body]
 */
async function order(method, path, body) {
  try {
    show(await ask(method, path, body));
    say("refused", null);
  } catch (error) {
    say("refused", causeOf(error));
  }
}

export async function watchLearning() {
  try {
    show(await ask("GET", "learning"));
  } catch (error) {
    shown = "";
    say("next", causeOf(error));
  }
  setTimeout(watchLearning, PAUSE_MS);
}

part("learn").onclick = () => order("POST", "learning");
part("stop").onclick = () => order("DELETE", "learning");
part("save-deck").onclick = () => order("POST", "learning/deck");
scan.onkeydown = (key) => {
  if (!["Enter", "Tab"].includes(key.key) || !scan.value) return;
  key.preventDefault();
  order("POST", "learning/scan", scan.value);
  scan.value = "";
};
