// What the player is told. Messages stand side by side, and none moves a button.

import { el, paint } from "../shared/dom.js";
import { button } from "../shared/keys.js";

/** @typedef {{ title: string, lines?: (string | false | null)[] }} Wording */
/** @typedef {"refusal" | "warning" | "info"} Kind */
/**
 * @typedef {object} Life
 * @property {string} [key] A message replaces only one with the same key, by default its own words.
 * @property {boolean} [brief] It is about one round of betting, and goes when the next opens.
 * @property {() => unknown} [holds] It goes for good once this is false.
 */
/** @typedef {Required<Life> & { kind: Kind, word: () => Wording, at: number }} Message */

const READING_MS = 30_000;
const KEPT = 12;

export class Messages {
  node = el(".messages", { role: "log" });
  /** Newest first. @type {Message[]} */
  #all = [];
  /** @type {Wording[]} */
  #conditions = [];

  /**
   * @param {Kind} kind
   * @param {() => Wording} word It is called again, as the language or the facts may change.
   * @param {Life} [life]
   */
  add(kind, word, { key = JSON.stringify(word()), brief = false, holds = () => true } = {}) {
    const others = this.#all.filter((message) => message.key !== key);
    this.#all = [{ key, brief, holds, kind, word, at: performance.now() }, ...others].slice(
      0,
      KEPT,
    );
  }

  /** @param {(message: Message) => boolean} unwanted */
  remove(unwanted) {
    this.#all = this.#all.filter((message) => !unwanted(message));
  }

  /** For when betting opens. */
  removeOld() {
    this.remove(({ at, brief }) => brief || performance.now() - at > READING_MS);
  }

  /** @param {Wording[]} conditions They stay for as long as they are true. */
  show(conditions) {
    this.#conditions = conditions;
    this.remove(({ holds }) => !holds());
    const worded = this.#all.map(({ key, kind, word }) => ({ key, kind, wording: word() }));
    paint(this.node, [conditions, worded], () => [
      conditions.map((wording) => el(".message.condition", text(wording))),
      worded.map(({ key, kind, wording }) =>
        button(`.message.${kind}`, { press: () => this.#dismiss(key) }, text(wording)),
      ),
    ]);
  }

  /** @param {string} key */
  #dismiss(key) {
    this.remove((message) => message.key === key);
    this.show(this.#conditions);
  }
}

/** @param {Wording} wording */
function text({ title, lines = [] }) {
  return el("span", el("b", title), " ", lines.filter(Boolean).join(" "));
}
