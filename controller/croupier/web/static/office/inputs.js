// The fields of a command to a table.

import { el } from "../shared/dom.js";
import { readAmount } from "../shared/money.js";
import { number, t } from "../shared/words.js";
import { field } from "./parts.js";

const REASON_LENGTH_MAX = 500;

/**
 * It is typed in whole units. `read` gives minor units, or undefined while it is empty.
 * @param {Dom.Attributes} attributes
 * @param {Office.Currency} currency
 */
export function amountInput(attributes, currency) {
  const node = el("input", { inputmode: "decimal", pattern: ".*\\S.*", ...attributes });
  const reading = () => readTyped(node.value.normalize("NFKC").trim(), currency);
  node.addEventListener("input", () => node.setCustomValidity(reading().complaint ?? ""));
  return { node, read: () => reading().amount };
}

/**
 * @param {string} text
 * @param {Office.Currency} currency
 * @returns {ReturnType<typeof readAmount>}
 */
function readTyped(text, currency) {
  if (text === "") return {};
  const figure = text.replace(/(?<=\d) (?=\d{3}(?!\d))/g, "");
  if (!/^[\d.,]*\d[\d.,]*$/.test(figure)) return { complaint: t("Type the amount in digits.") };
  // With three decimals, 1,500 may mean either amount. Only the page's own decimal sign decides.
  const [, sign] = /^[1-9]\d{0,2}([.,])\d{3}$/.exec(figure) ?? [];
  const decimal = number(0.5)[1];
  if (sign && sign !== decimal && currency.minor_digits >= 3) {
    const complaint = t("Type thousands with no separator, and “{decimal}” before a fraction.", {
      decimal,
    });
    return { complaint };
  }
  return readAmount(figure.replaceAll(",", "."), currency);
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
    orders.give({ ...read(), type, reason: reason.value.trim() }, node);
  });
  return node;
}
