// Signing in, for the console and the terminals.

import { ask, askPin, choose, digitPad } from "./dialog.js";
import { el } from "./dom.js";
import { nextLanguage, showSimulated } from "./frame.js";
import { button } from "./keys.js";
import { sayRefusal } from "./messages.js";
import { UNANSWERED } from "./table.js";
import { LANGUAGES, language, t } from "./words.js";

/** @typedef {{ name: string, role: string }} Member */
/** @typedef {Member & { number: number }} Colleague */
/**
 * @typedef {object} About
 * @property {string} table
 * @property {boolean} simulated
 * @property {boolean} scanner
 * @property {Member | null} member Who is signed in.
 * @property {boolean} elsewhere They have another page open.
 * @property {boolean} office The table lists one.
 * @property {Colleague[]} staff Who else could be signed in. Only a console is told.
 */

const ANSWER_MS = 2500;
const PIN_ANSWER_MS = 15000;
export const NAME_LENGTH_MAX = 64;
const LISTED_MAX = 20;

/**
 * @param {string} path
 * @param {object} fields
 */
export function post(path, fields, method = "POST") {
  return fetch(path, {
    method,
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(fields),
    signal: AbortSignal.timeout(PIN_ANSWER_MS),
  }).catch(() => null);
}

/** What to tell the person, or null if the request succeeded. @param {Response | null} response */
export async function complaintOf(response) {
  if (response?.ok) return null;
  const refusal = await response?.json().catch(() => null);
  return sayRefusal(refusal?.error ?? UNANSWERED.error);
}

/**
 * Anybody may be looking, so it lists nobody. A keypad gives the staff number.
 * @param {import("./dialog.js").Frame} frame
 * @param {() => string} label
 */
function askWho(frame, label) {
  const field = el("input", { maxlength: NAME_LENGTH_MAX, autocomplete: "off" });
  /** @param {(typed: string) => string} change */
  const edit = (change) => {
    field.value = change(field.value).slice(0, NAME_LENGTH_MAX);
  };
  /** @param {import("./dialog.js").Answer<string>} answer */
  const body = (answer) => {
    const press = () => field.value.trim() && answer(field.value.trim());
    return [
      el("label.who", el("span.note", label()), field),
      digitPad(edit, button(".primary", { keys: "Enter", press }, t("OK"))),
      el("footer", button(".quiet", { keys: "*", press: nextLanguage }, LANGUAGES[language()])),
    ];
  };
  return ask({ ...frame, body, kind: ".narrow" });
}

/**
 * Asks who is there, and then for PINs until `check` has no complaint.
 * @param {import("./dialog.js").Frame} frame
 * @param {(staff: string | number, pin: string) => Promise<string | null>} check
 */
async function identify(frame, check, label = () => t("Staff number or name")) {
  const who = await askWho(frame, label);
  if (!who) return;
  const staff = /^\d{1,9}$/.test(who) ? Number(who) : who;
  await askPin({ title: who, check: (pin) => check(staff, pin) });
}

/**
 * From a list, if that is short. A whole floor's staff are named by number, as at a sign-in.
 * @param {import("./dialog.js").Frame} frame
 * @param {Colleague[]} colleagues
 */
export async function chooseColleague(frame, colleagues) {
  if (colleagues.length <= LISTED_MAX) {
    return choose({ ...frame, items: colleagues.map((value) => ({ text: value.name, value })) });
  }
  let label = () => t("Staff number or name");
  for (;;) {
    const who = await askWho(frame, label);
    if (!who) return null;
    const found =
      colleagues.find(({ number }) => String(number) === who) ??
      colleagues.find(({ name }) => name.toLowerCase() === who.toLowerCase());
    if (found) return found;
    label = () => t("Not found. Give the staff number or name again");
  }
}

export class Session {
  /** @type {About} */
  about = {
    table: "",
    simulated: false,
    scanner: false,
    member: null,
    elsewhere: false,
    office: false,
    staff: [],
  };
  /** Why somebody has just signed in, until the page has acted on it. @type {string | null} */
  arrival = null;
  between = false;
  #invitation = new URLSearchParams(location.hash.slice(1));

  /** @param {"console" | "terminal"} place */
  constructor(place) {
    this.place = place;
    this.path = `/${place}/session`;
    if (this.#invitation.has("pin")) history.replaceState(null, "", location.href.split("#")[0]);
  }

  /** Returns once somebody is signed in. Throws if the controller is out of reach. */
  async ensure() {
    try {
      await this.#admit();
    } finally {
      this.#hidePage(false);
    }
  }

  async #admit() {
    await this.refresh();
    if (!this.about.member && this.about.simulated && this.#invitation.has("pin")) {
      const trouble = await this.#signIn(
        this.#invitation.get("staff") ?? "",
        this.#invitation.get("pin") ?? "",
      );
      if (trouble) this.#invitation.delete("pin");
      await this.refresh();
    }
    while (!this.about.member) {
      this.#hidePage(true);
      const title = () => `${this.about.table} · ${t("Sign in")}`;
      const label = this.place === "terminal" ? () => t("Name of this seat") : undefined;
      await identify({ title, fixed: true }, (staff, pin) => this.#signIn(staff, pin), label);
      await this.refresh();
    }
  }

  /** Between one session and the next, a closed socket is no fault. @param {boolean} hidden */
  #hidePage(hidden) {
    this.between = hidden;
    document.body.classList.toggle("signed-out", hidden);
  }

  async refresh() {
    const response = await fetch(this.path, { signal: AbortSignal.timeout(ANSWER_MS) });
    this.about = await response.json();
    showSimulated(this.about.simulated);
  }

  /** Ahead of need, since keys pressed in a gap between two dialogs would reach the page. */
  refreshSoon() {
    this.refresh().catch(() => null);
  }

  /** Signs a colleague in, in place of whoever is. @param {string} title */
  async handOver(title) {
    const name = (await chooseColleague({ title }, this.about.staff))?.name;
    if (name) await askPin({ title: name, check: (pin) => this.#signIn(name, pin, "hand-over") });
  }

  /** Gives the complaint, if any. @param {{ staff?: string | number, pin?: string }} [witness] */
  async signOut(witness = {}) {
    this.#invitation.delete("pin");
    const trouble = await complaintOf(await post(this.path, witness, "DELETE"));
    if (!trouble) this.#hidePage(true);
    return trouble;
  }

  /** A terminal's player may not end its session. */
  signOutByStaff() {
    const title = () => t("Staff: sign this terminal out");
    return identify({ title }, (staff, pin) => this.signOut({ staff, pin }));
  }

  /**
   * @param {string | number} staff
   * @param {string} pin
   */
  async #signIn(staff, pin, purpose = "sign-in") {
    const trouble = await complaintOf(await post(this.path, { staff, pin }));
    if (trouble) return trouble;
    this.arrival = purpose;
    this.#hidePage(true);
    return null;
  }
}
