// Asks for a sum of money, on the screen or the numeric keypad.

import { ask, refreshDialog } from "./dialog.js";
import { el } from "./dom.js";
import { button } from "./keys.js";
import { money } from "./money.js";
import { t } from "./words.js";

const DIGITS_MAX = 10;

/** It is typed in whole units, with a point if need be. Gives minor units, or null. */
export function askAmount({ title, least, status, alive }) {
  const places = status.minor_digits;
  const valid = new RegExp(`^\\d{0,${DIGITS_MAX}}${places ? `(\\.\\d{0,${places}})?` : ""}$`);
  let typed = "";
  const amount = () => {
    const [whole, part = ""] = typed.split(".");
    return Number(whole + part.padEnd(places, "0"));
  };
  const shown = el("output.amount");
  const set = (text) => {
    if (valid.test(text)) typed = text;
    shown.textContent = money(amount(), status);
    refreshDialog();
  };
  const key = (selector, keys, press, text) =>
    button(selector, { keys, repeats: true, press }, text);
  const digit = (text) => key(".digit", text, () => set(typed + text), text);
  const body = (answer) => [
    el("p.note", t("At least {amount}", { amount: money(least, status) })),
    shown,
    el(
      ".pin-pad",
      [..."7894561230"].map(digit),
      places > 0 ? digit(".") : el("span"),
      key(".rub-out", ["/", "Backspace"], () => set(typed.slice(0, -1)), t("Delete")),
    ),
    button(
      ".primary",
      { keys: "Enter", press: () => answer(amount()), disabled: amount() < least },
      t("Confirm"),
    ),
  ];
  shown.textContent = money(0, status);
  return ask({ title, alive, body, kind: ".narrow", watch: () => amount() < least });
}
