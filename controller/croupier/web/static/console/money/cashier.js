// Buying in and cashing out.

import { askAmount, confirmAmount } from "../../shared/amount.js";
import { el } from "../../shared/dom.js";
import { sayRefusal } from "../../shared/messages.js";
import { t } from "../../shared/words.js";
import { table } from "../context.js";
import { refuse } from "../presses.js";
import { sendUntilAnswered } from "../resending.js";
import { accounts, isOverdrawn, sum } from "./accounts.js";
import { receiptIn, showReceipt } from "./receipts.js";
import { facts } from "./views.js";

/** @param {string} seat */
export async function buyIn(seat) {
  const title = `${t("Buy in")} · ${seat}`;
  const since = latestReceipt();
  const warnings = warningsFor(seat);
  const question = {
    title,
    status: table.status,
    alive: () => accounts.may(seat, "buy_in") && warningsFor(seat).length === warnings.length,
  };
  const amount = await askAmount({ ...question, least: 1, note: t("Type the amount") });
  if (!amount) return false;
  const note = [
    facts([[t("Credit"), sum(accounts.seat(seat)?.available ?? null)]]),
    warnings.map((warning) => el("p.warning", { role: "alert" }, warning)),
    t("Take from the player"),
  ];
  if (!(await confirmAmount({ ...question, amount, note }))) return false;
  return transact({ type: "buy_in", seat, amount, since }, title);
}

/** What stays with the seat, and would surprise whoever buys in. @param {string} seat */
function warningsFor(seat) {
  const account = accounts.seat(seat);
  return [
    isOverdrawn(account) &&
      t("This seat is overdrawn, and a buy-in pays that first. For a new player, cash it out."),
    account?.lock && t("This seat is locked, and cannot bet until you unlock it."),
  ].flatMap((warning) => warning || []);
}

/** @param {string} seat */
export async function cashOut(seat) {
  const title = `${t("Cash out")} · ${seat}`;
  const since = latestReceipt();
  const account = accounts.seat(seat);
  if (!account) return false;
  const { available, commission_owed: owed, payable: amount } = account;
  const note = [
    facts([
      [t("Credit"), accounts.now.source !== "wallet" && sum(available)],
      [t("Commission owed"), owed !== 0 && sum(owed)],
    ]),
    isOverdrawn(account) && el("p.warning", t("What the player owes goes on the staff's list.")),
    t("Pay to the player"),
  ];
  const alive = () => accounts.may(seat, "cash_out") && accounts.seat(seat)?.payable === amount;
  const sure = await confirmAmount({ title, amount, note, status: table.status, alive });
  return sure !== null && transact({ type: "cash_out", seat, amount, since }, title);
}

/** With it, the table refuses what another console has done for the same seat meanwhile. */
function latestReceipt() {
  return accounts.now.receipts[0]?.number ?? 0;
}

/**
 * @param {Extract<Wire.Command, { type: "buy_in" | "cash_out" }> & { amount: number }} command
 * @param {string} title
 */
async function transact(command, title) {
  const reply = await sendUntilAnswered(command, `${title} · ${sum(command.amount)}`);
  if (reply?.ok) await showReceipt(receiptIn(reply));
  else if (reply) refuse(sayRefusal(reply.error, table.status));
  return reply?.ok ?? true;
}
