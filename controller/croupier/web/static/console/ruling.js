// What every ruling carries: a reason, a supervisor's name and that supervisor's PIN.

import { askPin, choose } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { button } from "../shared/keys.js";
import { sayRefusal } from "../shared/messages.js";
import { t } from "../shared/words.js";
import { complain, send, session, table } from "./context.js";
import { refuse } from "./presses.js";

const REASON_LENGTH_MAX = 500;
const REASONS = [
  "Cards checked by eye",
  "Dealer error",
  "The shoe misread",
  "The camera misread",
  "Equipment fault",
  "Dispute",
  "On the advice of surveillance",
];
// After these the PIN pad stays up, for another try.
const PIN_TROUBLES = ["wrong-pin", "busy", "rate-limited"];

/** It lapses if the table moves on meanwhile. `preview` is shown before anything is signed. */
export async function rule(command, title, alive = () => table.offer(command), preview = null) {
  session.refreshSoon();
  const reason = await askReason(title, alive, preview);
  if (!reason) return;
  let sent = false;
  await askSupervisor(
    title,
    () => sent || alive(),
    async (staff, pin) => {
      sent = true;
      const { error } = await send({ ...command, staff, pin, reason });
      sent = !PIN_TROUBLES.includes(error?.code);
      if (error && sent) refuse(sayRefusal(error, table.status));
      return sent ? null : sayRefusal(error, table.status);
    },
  );
}

/** `check(name, pin)` gives a complaint, or null. */
export async function askSupervisor(title, alive, check) {
  const names = session.about.staff.filter(({ role }) => role === "supervisor");
  if (names.length === 0) {
    complain(t("There is no supervisor. Run `croupier staff add --role supervisor`."));
    return null;
  }
  const items = names.map(({ name }) => ({ text: name, value: name }));
  const name =
    items.length > 1 ? await choose({ title: t("Supervisor"), items, alive }) : items[0].value;
  const note = t("PIN of {name}", { name });
  return name && askPin({ title, note, alive, check: (pin) => check(name, pin) });
}

function askReason(title, alive, preview) {
  const field = el("input", { maxlength: REASON_LENGTH_MAX, placeholder: t("Or type a reason") });
  const typed = (answer) => (field.value.trim() ? answer(field.value.trim()) : refuse());
  return choose({
    title,
    alive,
    kind: preview ? ".wide" : "",
    items: REASONS.map((reason) => ({ text: t(reason), value: t(reason) })),
    before: () => [preview, el("p.note", t("Give the reason"))],
    after: (answer) =>
      el(
        "footer",
        field,
        button(".primary", { keys: "Enter", press: () => typed(answer) }, t("OK")),
      ),
  });
}
