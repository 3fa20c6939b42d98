// Asks for a sum of money, on the screen or the keyboard. Every key goes into the entry, even one
// that spoils it: to drop the "€" of "12€50" would leave another amount.

import { ask } from "./dialog.js";
import { el } from "./dom.js";
import { button } from "./keys.js";
import { money, readAmount } from "./money.js";
import { language, t } from "./words.js";

/** @typedef {{ title: string, status: Wire.Status, alive: () => unknown }} Question */
/** @typedef {import("./dialog.js").Answer<number>} Answer */

// Stands for a key that the console refused.
const GAP = "?";

/**
 * It is typed in whole units; a comma or a point starts the fraction. Gives minor units, or null.
 * `object` gives its complaint about an amount, if it has one.
 * @param {Question & { least: number, note?: string, object?: (amount: number) => string | undefined }} question
 */
export async function askAmount({ title, least, note, object, status, alive }) {
  let typed = "";
  /** @type {HTMLButtonElement} */
  let ok;
  const entry = el("output.amount");
  const reading = el("p.amount-reading", { role: "status" });
  /** @param {string} text */
  const set = (text) => {
    typed = text;
    const { amount = 0, complaint = object?.(amount) } = readAmount(typed, status);
    entry.textContent = typed.replaceAll(".", decimalSign());
    reading.textContent = complaint ?? money(amount, status);
    reading.classList.toggle("complaint", Boolean(complaint));
    ok.disabled = !/\d/.test(typed) || Boolean(complaint) || amount < least;
  };
  /** @param {Answer} answer */
  const body = (answer) => {
    const press = () => answer(readAmount(typed, status).amount ?? null);
    ok = button(".primary", { keys: "Enter", press }, t("Confirm"));
    set(typed);
    return [
      el("p.note", note ?? t("At least {amount}", { amount: money(least, status) })),
      entry,
      reading,
      pad((change) => set(change(typed)), status),
      ok,
    ];
  };
  const abandon = () => {
    if (typed && !readAmount(typed, status).complaint) set(typed + GAP);
  };
  /** @param {KeyboardEvent} event */
  const hearStray = (event) => {
    const { key, defaultPrevented: taken, repeat, ctrlKey, metaKey } = event;
    if (taken || repeat || ctrlKey || metaKey || key.length > 1) return;
    event.preventDefault(); // a space would press whichever button was last touched
    set(typed + key);
  };
  addEventListener("keydown", hearStray);
  const amount = await ask({ title, alive, body, abandon, kind: ".narrow" });
  removeEventListener("keydown", hearStray);
  return amount;
}

/**
 * Gives the amount back once it is confirmed, or null.
 * @param {Question & { amount: number, note?: Dom.Child }} question
 */
export function confirmAmount({ title, amount, note, status, alive }) {
  /** @param {Answer} answer */
  const body = (answer) => [
    note && el(".note.terms", note),
    el("output.amount", money(amount, status)),
    button(".primary", { keys: "Enter", press: () => answer(amount) }, t("Confirm")),
  ];
  // A stray key may have opened it, so the next Enter must not find it there.
  return ask({ title, alive, body, abandon: (answer) => answer(null), kind: ".narrow" });
}

/**
 * @param {(change: (typed: string) => string) => void} edit
 * @param {Wire.Status} status
 */
function pad(edit, status) {
  /** @param {string} key */
  const typing = (key) => ({ repeats: true, press: () => edit((typed) => typed + key) });
  const rubOut = { repeats: true, press: () => edit((typed) => typed.slice(0, -1)) };
  // With no decimals it is out of sight, but its keys are still heard.
  const sign = status.minor_digits > 0 ? ".digit" : ".digit.unseen";
  return el(
    ".pin-pad",
    [..."7894561230"].map((key) => button(".digit", { keys: key, ...typing(key) }, key)),
    button(sign, { keys: [".", ","], ...typing(".") }, decimalSign()),
    button(".rub-out", { keys: ["/", "Backspace"], ...rubOut }, t("Delete")),
  );
}

function decimalSign() {
  const parts = new Intl.NumberFormat(language()).formatToParts(0.5);
  return parts.find(({ type }) => type === "decimal")?.value ?? ".";
}
