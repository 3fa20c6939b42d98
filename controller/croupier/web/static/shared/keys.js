// A button names its key, and that key presses it: touch and keypad cannot come to differ.

import { el } from "./dom.js";

const BOUNCE_MS = 400;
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
let last = { at: Number.NEGATIVE_INFINITY };

/** `keys` is one key or several, of which the first is shown. `repeats` allows quick repeats. */
export function button(selector, { keys, press, repeats, ...attributes }, ...content) {
  const all = [keys ?? []].flat();
  const click = (event) => {
    // A click that no pointer made comes from a key, and has been judged already.
    if (event.detail === 0 || isFresh({ x: event.clientX, y: event.clientY }, repeats)) press();
  };
  return el(
    `button${selector}`,
    { type: "button", "data-keys": all.join(" "), "data-repeats": repeats, click, ...attributes },
    all.length > 0 && el("kbd", { "aria-hidden": "true" }, CAPS[all[0]] ?? all[0]),
    content,
  );
}

export function keyOf(event) {
  return KEYPAD[event.code] ?? /^Numpad(\d)$/.exec(event.code)?.[1] ?? event.key;
}

/** Whether the key belongs to a text field or to the browser. */
export function isForeign(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return true;
  return event.target.matches?.("input") && !["Enter", "Escape"].includes(event.key);
}

/** Says whether the key means anything here. Only the topmost layer hears it. */
export function pressKey(key) {
  const layer = document.querySelector(".dialog") ?? document.querySelector("main:not([inert])");
  const buttons = [...(layer?.querySelectorAll("button[data-keys]") ?? [])];
  const found = buttons.find((button) => button.dataset.keys.split(" ").includes(key));
  if (found && isFresh({ key }, "repeats" in found.dataset)) found.click();
  return Boolean(found);
}

export function listenToKeys() {
  addEventListener("keydown", (event) => {
    if (isForeign(event)) return;
    const key = keyOf(event);
    // Enter must never press whichever button was last touched.
    if ((!event.repeat && pressKey(key)) || key === "Enter") event.preventDefault();
  });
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
