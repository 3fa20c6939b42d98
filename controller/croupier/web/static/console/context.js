// The console's one table and session, and the one way by which it sends commands.

import { el } from "../shared/dom.js";
import { sayRefusal } from "../shared/messages.js";
import { Session } from "../shared/session.js";
import { Table } from "../shared/table.js";
import { holdPresses, listenToPresses, refuse } from "./presses.js";

export { complain } from "./alarm.js";

export const session = new Session("console");
export const table = new Table("/console/socket", () => session.ensure());
export const controls = el(".controls");

listenToPresses(table);

/**
 * The reply follows the state that it made, so the presses that wait for it meet that state.
 * @template {Wire.Command | Wire.Offer} Sent
 * @param {Sent} command
 */
export function send(command) {
  return holdPresses(table.command(command));
}

/** @param {Wire.Command | Wire.Offer} command */
export async function act(command) {
  const { error } = await send(command);
  if (error) refuse(sayRefusal(error, table.status));
}
