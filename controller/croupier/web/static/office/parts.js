// What the office's pages are made of.

import { el } from "../shared/dom.js";
import { t } from "../shared/words.js";
import { Failure, link } from "./server.js";

/**
 * @param {string} title
 * @param {Dom.Child} [subtitle]
 * @param {Dom.Child} [tools]
 */
export function heading(title, subtitle, tools) {
  document.title = `${title} · Croupier`;
  return el(
    "header.heading",
    el("div", el("h2", title), subtitle && el("p", subtitle)),
    tools && el(".tools", tools),
  );
}

/**
 * @param {string} name For styles and tests.
 * @param {Dom.Child} title
 * @param {...Dom.Child} content
 */
export function section(name, title, ...content) {
  return el("section.panel", { "data-section": name }, el("h3.caption", title), content);
}

/**
 * @param {"good" | "caution" | "bad"} tone
 * @param {...Dom.Child} content
 */
export function notice(tone, ...content) {
  return el(`.callout.${tone}`, { role: tone === "bad" ? "alert" : "status" }, content);
}

/**
 * @param {Dom.Child} text
 * @param {"good" | "caution" | "bad" | "plain"} [tone]
 */
export function badge(text, tone = "plain") {
  return el(`span.badge.${tone}`, text);
}

/** @param {Dom.Child} text */
export function hint(text) {
  return el("p.hint", text);
}

/**
 * @param {string} path
 * @param {import("./server.js").Parameters} query
 * @param {Dom.Child} text
 */
export function anchor(path, query, text, style = "") {
  return el(`a${style}`, { href: link(path, query) }, text);
}

/**
 * @param {string} caption
 * @param {Dom.Child} control
 */
export function field(caption, control) {
  return el("label.field", el("span", caption), control);
}

/**
 * @param {Dom.Attributes} attributes
 * @param {[value: string, text: string][]} options
 * @param {string} [chosen]
 */
export function select(attributes, options, chosen) {
  return el(
    "select",
    attributes,
    options.map(([value, text]) => el("option", { value, selected: value === chosen }, text)),
  );
}

/** @param {([term: string, value: Dom.Child] | false | null)[]} pairs */
export function facts(pairs) {
  return el(
    "dl.facts-list",
    pairs.map((pair) => pair && el("div", el("dt", pair[0]), el("dd", pair[1]))),
  );
}

/**
 * Says what went wrong, if it was the server's refusal or silence.
 * @param {unknown} error
 */
export function complaint(error) {
  if (!(error instanceof Failure)) throw error;
  return notice("bad", error.message);
}

/**
 * A place that fills once its content has come.
 * @param {Promise<Dom.Child>} content
 */
export function eventually(content) {
  const place = el(".stack", hint(t("Loading…")));
  content.catch(complaint).then((child) => fill(place, child));
  return place;
}

/**
 * @param {Element} place
 * @param {...Dom.Child} content
 */
export function fill(place, ...content) {
  place.replaceChildren(...el("div", content).childNodes);
}

/**
 * A form that is locked while `submit` runs, and then shows what that gave or threw.
 * @param {string} name
 * @param {Dom.Child} content
 * @param {(form: HTMLFormElement) => Promise<Dom.Child>} submit
 */
export function form(name, content, submit) {
  const [fields, outcome] = [el("fieldset", content), el(".outcome")];
  const node = el("form", { name, autocomplete: "off" }, fields, outcome);
  node.addEventListener("submit", async (event) => {
    event.preventDefault();
    fields.disabled = true;
    fill(outcome);
    fill(outcome, await submit(node).catch(complaint));
    fields.disabled = false;
  });
  return node;
}
