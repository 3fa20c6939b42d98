// What every ruling carries: a reason, a supervisor's name and that supervisor's PIN.

import { askPin, choose } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { button } from "../shared/keys.js";
import { sayRefusal } from "../shared/messages.js";
import { chooseColleague } from "../shared/session.js";
import { t } from "../shared/words.js";
import { complain, session, table } from "./context.js";
import { showDone } from "./done.js";
import { refuse } from "./presses.js";
import { sendUntilAnswered } from "./resending.js";

/** @typedef {import("../shared/dialog.js").Alive} Alive */
/** @typedef {Wire.Without<Extract<Wire.Command, { reason: string }>, "staff" | "pin" | "reason">} Unsigned */
/** @typedef {Unsigned | (Wire.Offer & { discard_waiting?: true })} Ruling */

// The table takes 500 characters, which leaves room for a listed reason too.
const TYPED_LENGTH_MAX = 400;
// After these the PIN pad stays up, for another try.
const PIN_TROUBLES = ["wrong-pin", "busy", "rate-limited"];

/**
 * Gives the table's reply if it is known to have carried it out, and otherwise false.
 * @param {Ruling} ruling
 * @param {string} title
 * @param {object} options
 * @param {Alive} options.alive It lapses if the table moves on meanwhile.
 * @param {Dom.Child} [options.preview] Shown before anything is signed.
 * @param {string} [options.outcome] The coup's, once it is done.
 * @param {string[]} [options.reasons] To choose from, if it is not about the cards.
 */
export async function rule(ruling, title, { alive, preview, outcome, reasons = cardReasons() }) {
  session.refreshSoon();
  const reason = await askReason(title, reasons, alive, preview);
  if (!reason) return false;
  let sent = false;
  /** @type {object | false} */
  let done = false;
  await askSupervisor(
    title,
    () => sent || alive(),
    async (staff, pin) => {
      sent = true;
      const text = outcome ? `${title} · ${outcome}` : title;
      const reply = await sendUntilAnswered({ ...ruling, staff, pin, reason }, text);
      if (!reply) return null;
      const { error } = reply;
      if (!error) {
        done = reply;
        showDone(t("Done: {ruling}", { ruling: text }));
        return null;
      }
      sent = !PIN_TROUBLES.includes(error.code);
      if (sent) refuse(sayRefusal(error, table.status));
      return sent ? null : sayRefusal(error, table.status);
    },
  );
  return /** @type {object | false} */ (done);
}

/**
 * @param {string} title
 * @param {Alive} alive
 * @param {(name: string, pin: string) => Promise<string | null>} check Gives a complaint, or null.
 */
export async function askSupervisor(title, alive, check) {
  const names = session.about.staff.filter(({ role }) => role === "supervisor");
  if (names.length === 0) {
    complain(t("There is no supervisor. Run `croupier staff add --role supervisor`."));
    return;
  }
  const frame = { title: t("Supervisor"), alive };
  const name = (names.length > 1 ? await chooseColleague(frame, names) : names[0])?.name;
  if (!name) return;
  const note = t("PIN of {name}", { name });
  await askPin({ title, note, alive, check: (pin) => check(name, pin) });
}

/**
 * A listed reason, a typed one, or both.
 * @param {string} title
 * @param {string[]} reasons
 * @param {Alive} alive
 * @param {Dom.Child} preview
 */
async function askReason(title, reasons, alive, preview) {
  const field = el("input", { maxlength: TYPED_LENGTH_MAX, placeholder: t("Or type a reason") });
  const typed = () => field.value.trim();
  const listed = await choose({
    title,
    alive,
    kind: preview ? ".wide" : "",
    items: reasons.map((reason) => ({ text: reason, value: reason })),
    before: () => [preview, el("p.note", t("Give the reason"))],
    after: (answer) => {
      const press = () => (typed() ? answer("") : refuse());
      return el("footer", field, button(".primary", { keys: "Enter", press }, t("OK")));
    },
  });
  return listed === null ? null : [listed, typed()].filter(Boolean).join(" · ");
}

function cardReasons() {
  return [
    t("Cards checked by eye"),
    t("Dealer error"),
    t("The shoe misread"),
    t("The camera misread"),
    t("Equipment fault"),
    t("Dispute"),
    t("On the advice of surveillance"),
  ];
}
