// The fields of a command to a table.

import { el } from "../shared/dom.js";
import { readAmount } from "../shared/money.js";
import { t } from "../shared/words.js";
import { field } from "./parts.js";

const REASON_LENGTH_MAX = 500;

/**
 * It is typed in whole units. `read` gives minor units, or undefined while it is empty.
 * @param {Dom.Attributes} attributes
 * @param {Office.Currency} currency
 */
export function amountInput(attributes, currency) {
  const node = el("input", { inputmode: "decimal", ...attributes });
  const typed = () => node.value.normalize("NFKC").replace(/\s/g, "").replaceAll(",", ".");
  const complaint = () => {
    const isFigure = /^[\d.]*\d[\d.]*$/.test(typed()) || node.value === "";
    return isFigure ? readAmount(typed(), currency).complaint : t("Type the amount in digits.");
  };
  node.addEventListener("input", () => node.setCustomValidity(complaint() ?? ""));
  return { node, read: () => (typed() ? readAmount(typed(), currency).amount : undefined) };
}

/**
 * A form that ends with a reason and its buttons. The one that was pressed names the command.
 * @param {import("./orders.js").Orders} orders
 * @param {{ name: string, above?: Dom.Child, fields?: Dom.Child, buttons: [type: string, text: string][] }} parts
 * @param {() => object} read Gives the command's own fields.
 */
export function orderForm(orders, { name, above, fields, buttons }, read) {
  const reason = el("input", { name: "reason", required: true, maxlength: REASON_LENGTH_MAX });
  const pressable = buttons.map(([value, text]) =>
    el(buttons.length > 1 ? "button" : "button.primary", { value }, text),
  );
  // Enter presses a form's first button, and must not choose between two.
  const guard = buttons.length > 1 && el("button", { hidden: true, disabled: true });
  const row = el(".fields", fields, field(t("Reason"), reason), guard, pressable);
  const node = el("form.stack", { name, autocomplete: "off" }, above, row);
  node.addEventListener("submit", (event) => {
    event.preventDefault();
    const type = event.submitter?.getAttribute("value") ?? buttons[0][0];
    orders.give({ ...read(), type, reason: reason.value.trim() });
  });
  return node;
}
