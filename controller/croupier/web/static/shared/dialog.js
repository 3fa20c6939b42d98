// One question at a time. Each gives its answer, or null if the person or the table backs out.

import { el, paint, range } from "./dom.js";
import { button } from "./keys.js";
import { t } from "./words.js";

const PAGE_SIZE = 10;
const PIN_LENGTH_MAX = 16;
let open = null;
let changedAt = 0;

/**
 * `body(answer)` is built again whenever `watch()` changes. The dialog closes by itself once
 * `alive()` is false. With `fixed`, it has no way back. `abandon(answer)` drops what is half keyed.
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
    const answer = (value) => {
      if (open?.node !== node) return;
      open = null;
      node.remove();
      changedAt = performance.now();
      resolve(value);
    };
    const refresh = () => {
      if (alive && !alive()) return answer(null);
      paint(heading, null, () => [
        el("h2", typeof title === "function" ? title() : title),
        !fixed &&
          button(".quiet", { keys: [backKey, "Escape"], press: () => answer(null) }, t("Back")),
      ]);
      paint(content, watch?.(), () => body(answer));
    };
    open = { node, answer, refresh, abandon };
    document.body.append(node);
    changedAt = performance.now();
    refresh();
  });
}

addEventListener("languagechange", refreshDialog);

export function refreshDialog() {
  open?.refresh();
}

export function closeDialog() {
  open?.answer(null);
}

export function abandonEntry() {
  open?.abandon?.(open.answer);
}

/** When a dialog last opened or closed. A key struck before that was meant for something else. */
export function layerChangedAt() {
  return changedAt;
}

/** Numbered buttons for items of `{ text, value, enabled }`. More than ten take further pages. */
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
      pages > 1 && button(".quiet", nextPage, t("Page {} of {}", page + 1, pages)),
      after?.(answer),
    ],
  });
}

export function choices(items, answer) {
  const buttons = items.map(({ text, value, enabled, danger }, index) => {
    const keys = String((index + 1) % PAGE_SIZE);
    const options = { keys, press: () => answer(value), disabled: enabled?.() === false };
    return button(danger ? ".choice.danger" : ".choice", options, el("span", text));
  });
  return el(".choices", buttons);
}

export function confirm(title, alive) {
  const body = (answer) =>
    button(".primary", { keys: "Enter", press: () => answer(true) }, t("Confirm"));
  // A stray key may have opened it, so the next Enter must not find it there.
  return ask({ title, alive, body, abandon: (answer) => answer(null), kind: ".narrow" });
}

/** Asks until `check(pin)` gives no complaint. Digits are never shown or kept. */
export function askPin({ title, note, check, alive }) {
  let pin = "";
  let checking = false;
  let ok = null;
  const dots = el(".pin-dots");
  const complaint = el("p.complaint", { role: "alert" });
  const set = (digits) => {
    pin = digits.slice(0, PIN_LENGTH_MAX);
    dots.replaceChildren(...range(pin.length).map(() => el("i")));
    ok.disabled = checking || !pin;
  };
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
  const digit = (key) =>
    button(".digit", { keys: key, repeats: true, press: () => set(pin + key) }, key);
  const rubOut = { keys: [".", "Backspace"], repeats: true, press: () => set(pin.slice(0, -1)) };
  const body = (answer) => {
    ok = button(".primary", { keys: "Enter", press: () => submit(answer) }, t("OK"));
    set(pin);
    return [
      el("p.note", note ?? t("Enter your PIN")),
      dots,
      complaint,
      el(".pin-pad", [..."7894561230"].map(digit), button(".rub-out", rubOut, t("Delete")), ok),
    ];
  };
  return ask({ title, alive, body, abandon: () => set(""), kind: ".narrow" });
}
