// A button names its key, and that key presses it: touch and keypad cannot come to differ.

import { el } from "./dom.js";

/**
 * @typedef {object} Behaviour
 * @property {() => unknown} press
 * @property {boolean} [repeats] It may be pressed again at once.
 * @property {string} [entry] Names a key of a pad, which is the same however often it is redrawn.
 * @property {boolean} [toggles] It is a pad's key that toggles a mark.
 * @property {boolean} [opens] It is a pad's key that opens an entry of two keys.
 * @property {boolean} [harmless] It only shows something.
 */
/** @typedef {string | string[] | false | null} Keys Of several, the first is shown. */
/** @typedef {Behaviour & { keys: string[], shownAt: number }} Traits */
/** @typedef {{ key?: string, x?: number, y?: number }} Press */
/**
 * @typedef {object} Hearer
 * @property {(key: string, at: number) => boolean} key As `pressKey`.
 * @property {(node: HTMLButtonElement, event: MouseEvent) => void} click
 */

export const BOUNCE_MS = 400;
const BOUNCE_PIXELS = 40;
// By position, so that Num Lock does not matter.
/** @type {Record<string, string>} */
const KEYPAD = {
  NumpadDecimal: ".",
  NumpadComma: ",",
  NumpadAdd: "+",
  NumpadSubtract: "-",
  NumpadMultiply: "*",
  NumpadDivide: "/",
};
/** @type {Record<string, string>} */
const CAPS = { Enter: "↵", "-": "−", "*": "✱", ".": "•" };
/** @type {WeakMap<Element, Traits>} */
const traits = new WeakMap();
/** @type {Hearer} */
let hearer = { key: pressAtOnce, click: clickAtOnce };
/** @type {Press & { at: number, repeats?: boolean }} */
let last = { at: Number.NEGATIVE_INFINITY };

/**
 * @param {string} selector
 * @param {Behaviour & { keys?: Keys } & Record<string, unknown>} options The rest are attributes.
 * @param {...Dom.Child} content
 * @returns {HTMLButtonElement}
 */
export function button(selector, options, ...content) {
  const { keys, press, repeats, entry, toggles, opens, harmless, ...attributes } = options;
  const all = [keys || []].flat();
  /** @type {(event: MouseEvent) => void} */
  const click = (event) => hearer.click(node, event);
  const node = el(
    /** @type {"button"} */ (`button${selector}`),
    { type: "button", "data-keys": all.join(" "), click, ...attributes },
    all.length > 0 && el("kbd", { "aria-hidden": "true" }, CAPS[all[0]] ?? all[0]),
    content,
  );
  const shownAt = performance.now();
  traits.set(node, { keys: all, press, repeats, entry, toggles, opens, harmless, shownAt });
  return node;
}

/** What `button` was told, and when. @param {Element | null | undefined} node */
export function traitsOf(node) {
  return node ? traits.get(node) : undefined;
}

/** The buttons of the topmost layer, which alone hears keys. */
export function topButtons() {
  const layer = document.querySelector(".dialog") ?? document.querySelector("main:not([inert])");
  return [...(layer?.querySelectorAll("button") ?? [])].filter(traitsOf);
}

/** @param {string} key */
export function buttonFor(key) {
  return topButtons().find((node) => traitsOf(node)?.keys.includes(key));
}

/** @param {KeyboardEvent} event */
export function keyOf(event) {
  return KEYPAD[event.code] ?? /^Numpad(\d)$/.exec(event.code)?.[1] ?? event.key;
}

/** Whether the key belongs to a text field or to the browser. @param {KeyboardEvent} event */
export function isForeign(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return true;
  return event.target instanceof HTMLInputElement && !["Enter", "Escape"].includes(event.key);
}

/** For a page that judges presses itself. @param {Hearer} newHearer */
export function hearPresses(newHearer) {
  hearer = newHearer;
}

/**
 * Says whether the page takes this key, which was struck `at` that time.
 * @param {string} key
 * @param {number} at
 */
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

/** @param {string} key */
function pressAtOnce(key) {
  const found = buttonFor(key);
  if (found && isFresh({ key }, traitsOf(found)?.repeats)) found.click();
  return Boolean(found);
}

/**
 * @param {HTMLButtonElement} node
 * @param {MouseEvent} event
 */
function clickAtOnce(node, { detail, clientX: x, clientY: y }) {
  const told = traitsOf(node);
  // A click that no pointer made comes from a key, and has been judged already.
  if (detail === 0 || isFresh({ x, y }, told?.repeats)) told?.press();
}

/**
 * The same key, or the same spot, straight after itself is one press, whatever lies there now.
 * @param {Press} press
 * @param {boolean} [repeats]
 */
function isFresh(press, repeats) {
  const before = last;
  const near =
    Math.hypot(Number(press.x) - Number(before.x), Number(press.y) - Number(before.y)) <
    BOUNCE_PIXELS;
  const same = press.key ? press.key === before.key : near;
  const now = performance.now();
  if (same && now - before.at < BOUNCE_MS && !(repeats && before.repeats)) return false;
  last = { ...press, at: now, repeats };
  return true;
}
