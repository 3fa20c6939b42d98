// The console's keys and taps, in the order made. Each does what the dealer meant by it, or is
// refused aloud along with the rest of its run: later keys would land in the wrong place.

import { abandonEntry, layerChangedAt } from "../shared/dialog.js";
import { toast } from "../shared/frame.js";
import { BOUNCE_MS, buttonFor, hearPresses, topButtons, traitsOf } from "../shared/keys.js";
import { t } from "../shared/words.js";
import { complain } from "./alarm.js";
import { hearTaps, isWithin } from "./taps.js";

/**
 * @typedef {object} Press A key, or a tap on the `node` that filled `box`.
 * @property {number} at
 * @property {string} [key]
 * @property {HTMLButtonElement} [node]
 * @property {DOMRect} [box]
 * @property {boolean} [double]
 * @property {number} [lookedAt] The dealer has not seen any change to the screen since.
 */

// Presses less than this apart are one run, made without looking up.
export const RUN_MS = 1000;
// Nobody can answer a change on the screen sooner.
const REACTION_MS = 300;
// By then the dealer may take a key for lost, and key it again.
const WAIT_MS_MAX = 3000;
const OUR_KEYS = /^(\S|Enter|Escape|Backspace)$/;
const NEVER = Number.NEGATIVE_INFINITY;
const root = document.documentElement;

/** @type {Press[]} */
const queue = [];
/**
 * When the table last took each key's meaning away, other than in answer to this console.
 * @type {Map<string, number>}
 */
export const lostAt = new Map();
let awaited = 0;
/** @type {Press} */
let previous = { at: NEVER };
let wasTyped = false;
let refusal = { cause: "", at: NEVER };
let waitTimer = 0;
let refusalTimer = 0;

/** @param {EventTarget} table */
export function listenToPresses(table) {
  const click = hearTaps(hearTap);
  hearPresses({ key: hearKey, click });
  noteMovesOf(table);
}

/** Call it before anything redraws on the same `change`. @param {EventTarget} source */
export function noteMovesOf(source) {
  source.addEventListener("change", noteMove);
}

/**
 * Presses wait until `work` is done, and its caller has shown what came of it.
 * @template Value
 * @param {Promise<Value>} work
 */
export async function holdPresses(work) {
  awaited += 1;
  root.toggleAttribute("data-busy", true);
  try {
    return await work;
  } finally {
    awaited -= 1;
    root.toggleAttribute("data-busy", awaited > 0);
    if (queue.length > 0) setTimeout(drain);
  }
}

/** Drops the half-made entry, the presses that wait, and those that follow without a pause. */
export function refuse(cause = t("That key does nothing now.")) {
  queue.length = 0;
  refusal = { cause, at: performance.now() };
  root.toggleAttribute("data-refusing", true);
  clearTimeout(refusalTimer);
  refusalTimer = setTimeout(() => root.removeAttribute("data-refusing"), RUN_MS);
  complain(`${cause} ${t("Wait a second, then go on from what the screen shows.")}`);
  abandonEntry();
  dispatchEvent(new Event("refusal"));
}

/**
 * @param {string} key
 * @param {number} at
 */
function hearKey(key, at) {
  const ours = OUR_KEYS.test(key);
  const double = key === previous.key && isHasty(at);
  if (ours) hear({ key, at, double });
  return ours;
}

/**
 * @param {HTMLButtonElement} node
 * @param {import("./taps.js").Tap} tap
 */
function hearTap(node, tap) {
  const { at, box } = tap;
  const { entry, repeats } = traitsOf(node) ?? {};
  const soon = entry ? at - previous.at < BOUNCE_MS : isHasty(at);
  const double = soon && previous.box && isWithin(previous.box, tap);
  // On a pad that has just come up under the finger, it may as well be the start of an entry.
  const mayBeMeant = double && entry && !node.disabled && entry !== traitsOf(previous.node)?.entry;
  if (!double || repeats || mayBeMeant) return hear({ node, at, box, double });
  previous.at = at;
  if (at - refusal.at > RUN_MS) toast(t("A double tap counts once."));
}

/**
 * A press made again before the table has answered is impatience, however late it comes.
 * @param {number} at
 */
function isHasty(at) {
  return awaited > 0 || at - previous.at < BOUNCE_MS;
}

/** @param {Press} press */
function hear(press) {
  const inRun = press.at - previous.at < RUN_MS;
  press.lookedAt = Math.min(press.at - REACTION_MS, inRun ? previous.at : press.at);
  previous = press;
  if (press.at - refusal.at < RUN_MS) return refuse(refusal.cause);
  queue.push(press);
  drain();
}

function drain() {
  while (awaited === 0) {
    const press = queue.shift();
    if (!press) break;
    apply(press);
  }
  clearTimeout(waitTimer);
  if (queue.length === 0) return;
  const giveUp = () => queue.length > 0 && refuse(t("The table is slow, so keys were dropped."));
  waitTimer = setTimeout(giveUp, queue[0].at + WAIT_MS_MAX - performance.now());
}

/** @param {Press} press */
function apply(press) {
  const node = press.key ? buttonFor(press.key) : sameButton(press.node);
  const traits = traitsOf(node);
  if (!traits || node?.disabled) return refuse();
  const { keys, press: run, repeats, entry, toggles, opens, harmless, shownAt } = traits;
  // A pad's keys may run ahead of the screen. Any other button must have been on it.
  const typed = Boolean(entry || repeats);
  const unseen = press.at < layerChangedAt() || (!typed && press.at < shownAt);
  const changed =
    !harmless && (lostAt.get(press.key ?? keys[0]) ?? NEVER) > (press.lookedAt ?? NEVER);
  const doubled = press.double && (toggles || !(typed && wasTyped));
  wasTyped = typed;
  if (doubled) return refuseDouble();
  // The last suit again is the next rank only if its own suit follows.
  if (press.double && opens) setTimeout(() => previous === press && refuseDouble(), RUN_MS);
  if (unseen || changed) return refuse(t("The screen changed, so a key was not taken."));
  if (!typed) lostAt.clear(); // the dealer has answered the new screen
  run();
}

function refuseDouble() {
  refuse(t("A key was pressed twice, and counted once."));
}

/** A pad may be redrawn between a tap and its turn. @param {HTMLButtonElement} [tapped] */
function sameButton(tapped) {
  const entry = traitsOf(tapped)?.entry;
  return topButtons().find((node) => node === tapped || (entry && traitsOf(node)?.entry === entry));
}

/** Runs before the page is redrawn, and compares afterwards. */
function noteMove() {
  if (awaited > 0) return;
  const before = meanings();
  queueMicrotask(() => {
    const after = meanings();
    for (const [key, meaning] of before) {
      if (after.get(key) !== meaning) lostAt.set(key, performance.now());
    }
  });
}

function meanings() {
  /** @type {[string, string][]} */
  const pairs = topButtons().flatMap((node) => {
    const about = node.closest("[data-about]")?.getAttribute("data-about");
    const meaning = [layerChangedAt(), about, node.textContent].join();
    return (traitsOf(node)?.keys ?? []).map((key) => [key, meaning]);
  });
  return new Map(pairs);
}
