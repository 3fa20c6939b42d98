// The console's one table and session, and the one way by which it sends commands.

import { el } from "../shared/dom.js";
import { toast } from "../shared/frame.js";
import { Session } from "../shared/session.js";
import { Table } from "../shared/table.js";
import { say } from "../shared/words.js";
import { soundAlarm } from "./alarm.js";

const LOCK_MS = 700;

export const session = new Session("console");
export const table = new Table("/console/socket", () => session.ensure());
/** Holds every control that a second press could land on. */
export const controls = el("fieldset.controls");

let locks = 0;

/** Locks the controls until the answer is in and a double press would be over. */
export function send(command) {
  const reply = table.command(command);
  locks += 1;
  controls.disabled = true;
  Promise.all([reply, new Promise((resolve) => setTimeout(resolve, LOCK_MS))]).then(() => {
    locks -= 1;
    controls.disabled = locks > 0;
  });
  return reply;
}

export async function act(command) {
  const { error } = await send(command);
  if (error) complain(say(error.message));
}

export function complain(text) {
  toast(text);
  soundAlarm();
}
