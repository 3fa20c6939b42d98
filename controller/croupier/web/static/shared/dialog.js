// One question at a time. Each gives its answer, or null if the person or the table backs out.

import { el, paint, range } from "./dom.js";
import { button } from "./keys.js";
import { t } from "./words.js";

/**
 * @template Value
 * @typedef {(value: Value | null) => void} Answer
 */
/** @typedef {() => unknown} Alive The dialog closes by itself once this is false. */
/**
 * @typedef {object} Frame
 * @property {string | (() => string)} title
 * @property {string} [kind] Classes, as `.wide`.
 * @property {Alive} [alive]
 * @property {boolean} [fixed] It has no way back.
 * @property {string} [backKey]
 */
/**
 * @template Value
 * @typedef {object} Content
 * @property {(answer: Answer<Value>) => Dom.Child} body
 * @property {() => unknown} [watch] `body` is built again whenever this changes.
 * @property {(answer: Answer<Value>) => void} [abandon] Drops what is half keyed.
 */
/**
 * @template Value
 * @typedef {{ text: Dom.Child, value: Value, enabled?: () => boolean, danger?: boolean }} Item
 */

const PAGE_SIZE = 10;
const LONG_TITLE = 24;
const PIN_LENGTH_MAX = 16;
/** @type {{ node: Element, close: () => void, refresh: () => void, abandon: () => void } | null} */
let open = null;
let changedAt = 0;

/**
 * @template Value
 * @param {Frame & Content<Value>} options
 * @returns {Promise<Value | null>}
 */
export function ask({ title, kind = "", watch, alive, body, abandon, fixed, backKey = "-" }) {
  closeDialog();
  return new Promise((resolve) => {
    const content = el(".content");
    const heading = el("header");
    const box = el(
      `.panel.sheet${kind}`,
      { role: "dialog", "aria-modal": "true" },
      heading,
      content,
    );
    const node = el(".dialog", box);
    /** @type {Answer<Value>} */
    const answer = (value) => {
      if (open?.node !== node) return;
      open = null;
      node.remove();
      changedAt = performance.now();
      resolve(value);
    };
    const refresh = () => {
      if (alive && !alive()) return answer(null);
      const text = typeof title === "function" ? title() : title;
      box.classList.toggle("long-title", text.length > LONG_TITLE);
      paint(heading, null, () => [
        el("h2", text),
        !fixed &&
          button(".quiet", { keys: [backKey, "Escape"], press: () => answer(null) }, t("Back")),
      ]);
      paint(content, watch?.(), () => body(answer));
    };
    open = { node, close: () => answer(null), refresh, abandon: () => abandon?.(answer) };
    document.body.append(node);
    changedAt = performance.now();
    refresh();
  });
}

addEventListener("languagechange", refreshDialog);

export function refreshDialog() {
  open?.refresh();
}

export function isAsking() {
  return open !== null;
}

export function closeDialog() {
  open?.close();
}

export function abandonEntry() {
  open?.abandon();
}

/** When a dialog last opened or closed. A key struck before that was meant for something else. */
export function layerChangedAt() {
  return changedAt;
}

/**
 * Numbered buttons. More than ten take further pages.
 * @template Value
 * @param {Frame & {
 *   items: Item<Value>[],
 *   before?: () => Dom.Child,
 *   after?: (answer: Answer<Value>) => Dom.Child,
 * }} options
 * @returns {Promise<Value | null>}
 */
export function choose({ items, before, after, ...options }) {
  const pages = Math.ceil(items.length / PAGE_SIZE);
  let page = 0;
  const turn = () => {
    page = (page + 1) % pages;
    refreshDialog();
  };
  const nextPage = { keys: "+", entry: "page", press: turn };
  return ask({
    ...options,
    watch: () => [page, items.map((item) => item.enabled?.())],
    body: (answer) => [
      before?.(),
      choices(items.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE), answer),
      pages > 1 &&
        button(".quiet", nextPage, t("Page {page} of {pages}", { page: page + 1, pages })),
      after?.(answer),
    ],
  });
}

/**
 * @template Value
 * @param {Item<Value>[]} items
 * @param {Answer<Value>} answer
 */
export function choices(items, answer) {
  const buttons = items.map(({ text, value, enabled, danger }, index) => {
    const keys = String((index + 1) % PAGE_SIZE);
    const options = { keys, press: () => answer(value), disabled: enabled?.() === false };
    return button(danger ? ".choice.danger" : ".choice", options, el("span", text));
  });
  return el(".choices", buttons);
}

/**
 * @param {string} title
 * @param {Alive} [alive]
 */
export function confirm(title, alive) {
  /** @param {Answer<true>} answer */
  const body = (answer) =>
    button(".primary", { keys: "Enter", press: () => answer(true) }, t("Confirm"));
  // A stray key may have opened it, so the next Enter must not find it there.
  return ask({ title, alive, body, abandon: (answer) => answer(null), kind: ".narrow" });
}

/**
 * @param {(change: (typed: string) => string) => void} edit
 * @param {HTMLButtonElement} ok
 */
export function digitPad(edit, ok) {
  const digits = [..."7894561230"].map((key) => {
    const press = () => edit((typed) => typed + key);
    return button(".digit", { keys: key, repeats: true, press }, key);
  });
  const press = () => edit((typed) => typed.slice(0, -1));
  const rubOut = button(
    ".rub-out",
    { keys: [".", "Backspace"], repeats: true, press },
    t("Delete"),
  );
  return el(".pin-pad", digits, rubOut, ok);
}

/**
 * Asks until `check(pin)` gives no complaint. Digits are never shown or kept.
 * @param {Frame & { note?: string, check: (pin: string) => Promise<string | null> }} options
 */
export function askPin({ title, note, check, alive }) {
  let pin = "";
  let checking = false;
  /** @type {HTMLButtonElement} */
  let ok;
  const dots = el(".pin-dots");
  const complaint = el("p.complaint", { role: "alert" });
  /** @param {string} digits */
  const set = (digits) => {
    pin = digits.slice(0, PIN_LENGTH_MAX);
    dots.replaceChildren(...range(pin.length).map(() => el("i")));
    ok.disabled = checking || !pin;
  };
  /** @param {Answer<true>} answer */
  const submit = async (answer) => {
    const tried = pin;
    checking = true;
    set("");
    complaint.textContent = "";
    const trouble = await check(tried);
    checking = false;
    set(pin);
    if (trouble) complaint.textContent = trouble;
    else answer(true);
  };
  /** @param {Answer<true>} answer */
  const body = (answer) => {
    ok = button(".primary", { keys: "Enter", press: () => submit(answer) }, t("OK"));
    set(pin);
    return [
      el("p.note", note ?? t("Enter your PIN")),
      dots,
      complaint,
      digitPad((change) => set(change(pin)), ok),
    ];
  };
  return ask({ title, alive, body, abandon: () => set(""), kind: ".narrow" });
}
