// A supervisor's changes to this table's staff.

import { ask, askPin, choose } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { figure } from "../shared/frame.js";
import { button } from "../shared/keys.js";
import { sayRefusal } from "../shared/messages.js";
import { chooseColleague, NAME_LENGTH_MAX } from "../shared/session.js";
import { t } from "../shared/words.js";
import { session, table } from "./context.js";
import { refuse } from "./presses.js";
import { rule } from "./ruling.js";

const PIN_LENGTHS = { least: 4, most: 16 };
const alive = () => table.online;

export async function changeStaff() {
  const items = [
    { text: t("Add a dealer"), value: () => add("dealer", t("Add a dealer")) },
    { text: t("Add a supervisor"), value: () => add("supervisor", t("Add a supervisor")) },
    { text: t("Set a PIN"), value: setPin },
    { text: t("Remove somebody"), value: remove, danger: true },
  ];
  const note = t("This changes only this table's staff. The office changes the whole floor's.");
  const before = () => session.about.office && el("p.note", note);
  const change = await choose({ title: t("Staff"), items, before, alive });
  await change?.();
  session.refreshSoon();
}

/**
 * @param {"dealer" | "supervisor"} role
 * @param {string} action
 */
async function add(role, action) {
  const name = await askName(action);
  if (!name) return;
  const title = `${action} · ${name}`;
  const new_pin = await askNewPin(title, name);
  if (!new_pin) return;
  const reasons = [t("New to the staff"), t("Relief")];
  const reply = await rule({ type: "add_staff", name, role, new_pin }, title, { alive, reasons });
  if (reply && "staff_number" in reply) await showNumber(name, Number(reply.staff_number));
}

async function setPin() {
  const member = await chooseColleague({ title: t("Set a PIN"), alive }, session.about.staff);
  if (!member) return;
  const { name } = member;
  const title = `${t("Set a PIN")} · ${name}`;
  const new_pin = await askNewPin(title, name);
  const reasons = [t("PIN forgotten"), t("PIN known to others")];
  if (new_pin) await rule({ type: "set_pin", name, new_pin }, title, { alive, reasons });
}

async function remove() {
  const member = await chooseColleague({ title: t("Remove somebody"), alive }, session.about.staff);
  if (!member) return;
  const { name } = member;
  const reasons = [t("Has left"), t("On the advice of surveillance")];
  await rule({ type: "remove_staff", name }, t("Remove {name}", { name }), { alive, reasons });
}

/** @param {string} title */
function askName(title) {
  const field = el("input", { maxlength: NAME_LENGTH_MAX, autocomplete: "off" });
  /** @param {import("../shared/dialog.js").Answer<string>} answer */
  const body = (answer) => {
    const press = () => (field.value.trim() ? answer(field.value.trim()) : refuse());
    return [
      el("label.who", el("span.note", t("Name")), field),
      button(".primary", { keys: "Enter", press }, t("OK")),
    ];
  };
  const asked = ask({ title, alive, body, kind: ".narrow" });
  field.focus();
  return asked;
}

/**
 * Twice, as nobody sees what is keyed.
 * @param {string} title
 * @param {string} name
 */
async function askNewPin(title, name) {
  let note = t("New PIN of {name}", { name });
  for (;;) {
    const first = await askDigits(title, note);
    const second = first && (await askDigits(title, t("The new PIN again")));
    if (!second || first === second) return second;
    note = t("The two differ. New PIN of {name}", { name });
  }
}

/**
 * @param {string} title
 * @param {string} note
 */
async function askDigits(title, note) {
  let keyed = "";
  const tooShort = { code: "invalid", message: "", args: { case: "new-pin", ...PIN_LENGTHS } };
  /** @param {string} pin */
  const check = async (pin) => {
    keyed = pin;
    return pin.length < PIN_LENGTHS.least ? sayRefusal(tooShort) : null;
  };
  return (await askPin({ title, note, alive, check })) && keyed;
}

/**
 * The keypad signs in by number, so the new member must be told theirs.
 * @param {string} name
 * @param {number} number
 */
function showNumber(name, number) {
  return ask({
    title: name,
    kind: ".narrow",
    body: (answer) => [
      figure(t("Staff number"), number, "staff-number"),
      button(".primary", { keys: "Enter", press: () => answer(true) }, t("OK")),
    ],
  });
}
