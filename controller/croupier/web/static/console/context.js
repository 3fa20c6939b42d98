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

/** Locks the controls until the answer is in and a double press would be over. */
export async function act(command) {
  if (controls.disabled) return;
  controls.disabled = true;
  const pause = new Promise((resolve) => setTimeout(resolve, LOCK_MS));
  const reply = await table.command(command);
  if (!reply.ok) complain(say(reply.error.message));
  await pause;
  controls.disabled = false;
}

export function complain(text) {
  toast(text);
  soundAlarm();
}
