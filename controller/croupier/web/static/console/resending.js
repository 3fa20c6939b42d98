// A buy-in, a cash-out or a ruling must be done once, and the dealer must learn whether it was. So
// it is kept, also over a reload, and sent again under its id until the table answers.
//
// A PIN is never kept. Without it a repeat gets the first copy's reply or, if that never arrived, a
// refusal: no ruling takes effect later than the supervisor meant.

import { isAsking } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { sayRefusal } from "../shared/messages.js";
import { recall, remember } from "../shared/storage.js";
import { newId } from "../shared/table.js";
import { t } from "../shared/words.js";
import { soundAlarm } from "./alarm.js";
import { send, session, table } from "./context.js";
import { accounts } from "./money/accounts.js";
import { receiptIn, showReceipt } from "./money/receipts.js";
import { holdPresses, noteMovesOf } from "./presses.js";

/**
 * @typedef {object} Sent
 * @property {Wire.Command & { id: string }} command
 * @property {string} text What the dealer knows it as.
 * @property {string} [member] With `journal` and `shoe`, where the table remembers its id.
 * @property {string} journal
 * @property {number} shoe
 */
/** @typedef {{ text: string, done: boolean, acknowledge: () => void }} Outcome */

const MEMORY = "console/unanswered";
const NO_PINS = { pin: undefined, new_pin: undefined };
const RETRY_MS = 1000;
const UNDECIDED = ["offline", "busy", "rate-limited"];

/** What came of each late answer, until the dealer acknowledges it. @type {Outcome[]} */
export const outcomes = [];
export const lateAnswers = new EventTarget();
const waiting = el(".awaited", { role: "status" });

noteMovesOf(lateAnswers);

/**
 * Gives null if the connection was lost. The answer then comes later, among `outcomes`.
 * @template {Wire.Command | Wire.Offer} Command
 * @param {Command & { pin?: string }} command
 * @param {string} text
 * @returns {Promise<Wire.Reply<Command["type"]> | null>}
 */
export async function sendUntilAnswered(command, text) {
  const id = newId();
  const unsigned = /** @type {Sent["command"]} */ ({ ...command, id, ...NO_PINS });
  const sent = { command: unsigned, text, ...whereabouts() };
  remember(MEMORY, [...kept(), sent]);
  const reply = await send({ ...command, id });
  if (reply.error?.code === "offline") {
    resend(sent);
    return null;
  }
  if (accounts.inUse) await holdPresses(accounts.refresh());
  forget(sent);
  return reply;
}

/** Takes up what an earlier page left unanswered. */
export function resumeResending() {
  document.body.append(waiting);
  for (const sent of kept()) resend(sent);
}

/** @param {Sent} sent */
async function resend(sent) {
  const line = el(
    "p",
    t("Awaiting the table's answer. Do not repeat: {what}", { what: sent.text }),
  );
  waiting.append(line);
  const reply = await lateReply(sent);
  line.remove();
  const acknowledge = () => {
    forget(sent);
    outcomes.splice(outcomes.indexOf(outcome), 1);
    lateAnswers.dispatchEvent(new Event("change"));
  };
  /** @type {Outcome} */
  const outcome = { text: wording(sent.text, reply), done: Boolean(reply?.ok), acknowledge };
  outcomes.push(outcome);
  lateAnswers.dispatchEvent(new Event("change"));
  soundAlarm();
  accounts.refresh();
  if (reply?.ok && "receipt" in reply && !isAsking()) showReceipt(receiptIn(reply));
}

/**
 * Null once the table would no longer know a repeat for what it is.
 * @param {Sent} sent
 * @returns {Promise<Wire.Reply | Wire.Reply<"buy_in" | "cash_out"> | null>}
 */
async function lateReply(sent) {
  for (;;) {
    if (!table.online) await nextEvent("online");
    const { member, journal, shoe } = whereabouts();
    if (member !== sent.member || journal !== sent.journal || shoe > sent.shoe + 1) return null;
    const reply = await send(sent.command);
    if (!UNDECIDED.includes(reply.error?.code ?? "")) return reply;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/**
 * @param {string} what
 * @param {Wire.Reply | null} reply
 */
function wording(what, reply) {
  if (!reply)
    return t("Never answered: {what}. Check the seats and the receipts before repeating it.", {
      what,
    });
  if (!reply.error) return t("Done: {ruling}", { ruling: what });
  const lost = reply.error.args.field === "pin";
  const cause = lost ? t("It did not reach the table.") : sayRefusal(reply.error, table.status);
  return t("Not done: {what}. {cause}", { what, cause });
}

function whereabouts() {
  const { journal, shoe } = table.state;
  return { member: session.about.member?.name, journal, shoe: shoe ?? 0 };
}

/** @param {string} type */
function nextEvent(type) {
  return new Promise((resolve) => table.addEventListener(type, resolve, { once: true }));
}

/** @returns {Sent[]} */
function kept() {
  const found = recall(MEMORY);
  return Array.isArray(found) ? found : [];
}

/** @param {Sent} sent */
function forget(sent) {
  remember(
    MEMORY,
    kept().filter(({ command }) => command.id !== sent.command.id),
  );
}
