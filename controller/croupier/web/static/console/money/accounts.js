// The seats' money. It is private, so no topic brings it and the console must keep asking.

import { el, paint } from "../../shared/dom.js";
import { money } from "../../shared/money.js";
import { table } from "../context.js";
import { noteMovesOf } from "../presses.js";

const POLL_MS = 1000;

/** What the table last said. It fires `change` with each answer. */
class Accounts extends EventTarget {
  /** @type {Omit<Wire.ReplyAccounts, "table" | "journal" | "at" | "type" | "id" | "ok">} */
  now = { source: null, seats: [], credit: 0, staked: 0, items: [], receipts: [], unanswered: 0 };
  /** False where play is in chips, unless some money is left from before. */
  inUse = false;
  /** @type {Map<string, Wire.SeatAccount>} */
  #seats = new Map();
  #asking = 0;
  #moment = "";

  constructor() {
    super();
    setInterval(() => this.inUse && this.#asking === 0 && this.refresh(), POLL_MS);
    table.addEventListener("change", () => this.#followTable());
  }

  /** @param {string} name */
  seat(name) {
    return this.#seats.get(name);
  }

  /**
   * @param {string} name
   * @param {Wire.SeatAccount["may"][number]} command
   */
  may(name, command) {
    return table.online && Boolean(this.seat(name)?.may.includes(command));
  }

  get unreconciled() {
    return this.now.seats.filter(({ lock }) => lock === "unreconciled");
  }

  /** No key waits for it. */
  async refresh() {
    if (!table.online) return;
    this.#asking += 1;
    const reply = await table.command({ type: "accounts" });
    this.#asking -= 1;
    if (!reply.ok) {
      this.#moment = ""; // so that the next heartbeat asks again
      return;
    }
    this.now = reply;
    this.#seats = new Map(reply.seats.map((each) => [each.seat, each]));
    this.inUse = reply.items.length > 0 || reply.seats.some(({ may }) => may.length > 0);
    this.inUse ||= reply.source !== null;
    this.dispatchEvent(new Event("change"));
  }

  /** Asks at once when money is likely to have moved, or the table may have begun to keep some. */
  #followTable() {
    const was = this.#moment;
    this.#moment = "";
    if (!table.online) return;
    const { journal, shoe, phase, last_result: last, bank } = table.state;
    const play = this.inUse && [phase, last?.coup, last?.revision, bank?.turn];
    this.#moment = [journal, shoe, table.board.money, play].join();
    if (this.#moment !== was) this.refresh();
  }
}

export const accounts = new Accounts();
noteMovesOf(accounts);

/** @type {WeakMap<Element, () => void>} */
const painters = new WeakMap();

/**
 * A node that keeps itself up to date, so that the button around it is never rebuilt under a finger.
 * @template Data
 * @param {string} selector
 * @param {() => Data | undefined} read
 * @param {(data: Data) => Dom.Child} build
 */
export function live(selector, read, build) {
  const node = el(selector, { "data-live": true });
  const repaint = () => {
    const data = read();
    paint(node, [data, table.status.currency], () => data && build(data));
  };
  painters.set(node, repaint);
  repaint();
  return node;
}

export function refreshLive() {
  for (const node of document.querySelectorAll("[data-live]")) painters.get(node)?.();
}

/** A dash if the table does not know it. @param {number | null} amount */
export function sum(amount) {
  return amount === null ? "–" : money(amount, table.status);
}

/** @param {Wire.SeatAccount | undefined} account */
export function isOverdrawn(account) {
  return (account?.available ?? 0) < 0;
}
