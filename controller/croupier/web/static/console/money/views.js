// Dialogs that only show something, and that the dealer comes back to.

import { ask, isAsking, refreshDialog } from "../../shared/dialog.js";
import { el } from "../../shared/dom.js";
import { button } from "../../shared/keys.js";
import { t } from "../../shared/words.js";
import { table } from "../context.js";

/** @typedef {() => Promise<unknown>} Step It gives true if the dealer is now done with the seats. */
/** @typedef {import("../../shared/dialog.js").Answer<Step>} Answer */

export const PAGE_SIZE = 10;

/**
 * Shows the view again after each step that is chosen in it. Gives false if the dealer went back.
 * @param {Omit<Parameters<typeof ask<Step>>[0], "abandon">} view
 */
export async function visit(view) {
  const alive = () => table.online && (!view.alive || view.alive());
  // Whatever else has come up meanwhile is more urgent.
  while (table.online && !isAsking()) {
    const step = await ask({ ...view, alive });
    if (!step) return false;
    if (await step()) break;
  }
  return true;
}

/**
 * Visits a list that may change meanwhile. Only one page is drawn, however long it is.
 * @template {string | number} Name
 * @param {object} list
 * @param {string} list.title
 * @param {() => (Name | undefined)[]} list.names A gap keeps its key.
 * @param {(name: Name) => Dom.Child} list.row
 * @param {(name: Name) => Promise<unknown>} list.open
 * @param {string} list.empty
 * @param {() => Dom.Child} [list.before]
 * @param {() => { key: string, text: Dom.Child, step: Step }[]} [list.others]
 */
export function browse({ title, names, row, open, empty, before, others = () => [] }) {
  let turns = 0;
  const current = () => {
    const all = names();
    const pages = Math.max(1, Math.ceil(all.length / PAGE_SIZE));
    const page = turns % pages;
    return { page: page + 1, pages, shown: all.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE) };
  };
  const turn = () => {
    turns += 1;
    refreshDialog();
  };
  /** @param {Answer} answer */
  const body = (answer) => {
    const { page, pages, shown } = current();
    const rows = shown.map((name, index) => {
      if (name === undefined) return el("div");
      const press = () => answer(() => open(name));
      const keys = String((index + 1) % PAGE_SIZE);
      return button(".choice", { keys, press, harmless: true }, row(name));
    });
    const nextPage = { keys: "+", repeats: true, press: turn };
    return [
      before?.(),
      rows.length > 0 ? el(".choices", rows) : el("p.note", empty),
      el(
        "footer",
        pages > 1 && button(".quiet", nextPage, t("Page {page} of {pages}", { page, pages })),
        others().map(({ key, text, step }) =>
          button("", { keys: key, press: () => answer(step) }, el("span", text)),
        ),
      ),
    ];
  };
  const watch = () => [current(), others().map(({ key }) => key)];
  return visit({ title, kind: ".wide.ledger", watch, body });
}

/**
 * Captions and their values. A line with no value is left out.
 * @param {[caption: string, value: Dom.Child][]} lines
 */
export function facts(lines) {
  return el(
    "dl.facts",
    lines.map(([caption, value]) => value && [el("dt", caption), el("dd", value)]),
  );
}
