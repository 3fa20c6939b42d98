// A button names its key, and that key presses it: touch and keypad cannot come to differ.

import { el } from "./dom.js";

export const BOUNCE_MS = 400;
const BOUNCE_PIXELS = 40;
// By position, so that Num Lock does not matter.
const KEYPAD = {
  NumpadDecimal: ".",
  NumpadAdd: "+",
  NumpadSubtract: "-",
  NumpadMultiply: "*",
  NumpadDivide: "/",
};
const CAPS = { Enter: "↵", "-": "−", "*": "✱", ".": "•" };
const traits = new WeakMap();
let hearer = { key: pressAtOnce, click: clickAtOnce };
let last = { at: Number.NEGATIVE_INFINITY };

/**
 * `keys` is one key or several, of which the first is shown. `repeats` allows quick repeats.
 * `entry` names a key of a pad, which is the same key however often the pad is redrawn.
 * Such a key may be one that `toggles` a mark, or that `opens` an entry of two keys.
 * A `harmless` button only shows something.
 */
export function button(selector, options, ...content) {
  const { keys, press, repeats, entry, toggles, opens, harmless, ...attributes } = options;
  const all = [keys ?? []].flat();
  const click = (event) => hearer.click(node, event);
  const node = el(
    `button${selector}`,
    { type: "button", "data-keys": all.join(" "), click, ...attributes },
    all.length > 0 && el("kbd", { "aria-hidden": "true" }, CAPS[all[0]] ?? all[0]),
    content,
  );
  const shownAt = performance.now();
  traits.set(node, { keys: all, press, repeats, entry, toggles, opens, harmless, shownAt });
  return node;
}

/** What `button` was told, and when. */
export function traitsOf(node) {
  return traits.get(node);
}

/** The buttons of the topmost layer, which alone hears keys. */
export function topButtons() {
  const layer = document.querySelector(".dialog") ?? document.querySelector("main:not([inert])");
  return [...(layer?.querySelectorAll("button[data-keys]") ?? [])];
}

export function buttonFor(key) {
  return topButtons().find((node) => traitsOf(node).keys.includes(key));
}

export function keyOf(event) {
  return KEYPAD[event.code] ?? /^Numpad(\d)$/.exec(event.code)?.[1] ?? event.key;
}

/** Whether the key belongs to a text field or to the browser. */
export function isForeign(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return true;
  return event.target.matches?.("input") && !["Enter", "Escape"].includes(event.key);
}

/** For a page that judges presses itself: `key` is as `pressKey`; `click` gets node and event. */
export function hearPresses(newHearer) {
  hearer = newHearer;
}

/** Says whether the page takes this key, which was struck `at` that time. */
export function pressKey(key, at) {
  return hearer.key(key, at);
}

export function listenToKeys() {
  addEventListener("keydown", (event) => {
    if (isForeign(event)) return;
    const key = keyOf(event);
    const taken = !event.repeat && pressKey(key, event.timeStamp);
    // Enter must never press whichever button was last touched.
    if (taken || key === "Enter") event.preventDefault();
  });
}

function pressAtOnce(key) {
  const found = buttonFor(key);
  if (found && isFresh({ key }, traitsOf(found).repeats)) found.click();
  return Boolean(found);
}

function clickAtOnce(node, { detail, clientX: x, clientY: y }) {
  const { press, repeats } = traitsOf(node);
  // A click that no pointer made comes from a key, and has been judged already.
  if (detail === 0 || isFresh({ x, y }, repeats)) press();
}

/** The same key, or the same spot, straight after itself is one press, whatever lies there now. */
function isFresh(press, repeats) {
  const before = last;
  const near = Math.hypot(press.x - before.x, press.y - before.y) < BOUNCE_PIXELS;
  const same = press.key ? press.key === before.key : near;
  const now = performance.now();
  if (same && now - before.at < BOUNCE_MS && !(repeats && before.repeats)) return false;
  last = { ...press, at: now, repeats };
  return true;
}
