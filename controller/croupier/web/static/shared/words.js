// The page's language. `t` gives the page's own phrases; messages.js gives the table's.

import { recall, remember } from "./storage.js";

/** @typedef {{ phrases: Record<string, string>, messages: Record<string, string> }} Catalogue */

const ANSWER_MS = 10_000;
const RETRY_MS = 1000;
const root = document.documentElement;
// Each page has its own, as one computer may drive a scoreboard and a console.
const MEMORY = `language${location.pathname}`;
/** @type {string[]} */
const codes = await fetchUntilServed("/languages");
/** Each language's name, in that language. */
export const LANGUAGES = Object.fromEntries(codes.map((code) => [code, ownName(code)]));

let chosen = closest(new URLSearchParams(location.search).get("lang")) ?? closest(recall(MEMORY));
root.lang = chosen ?? navigator.languages.map(closest).find(Boolean) ?? "en";
if (chosen) remember(MEMORY, chosen);
/** @type {Catalogue} */
let catalogue = await fetchUntilServed(`/languages/${root.lang}`);

export function language() {
  return root.lang;
}

/** It changes nothing while the server is out of reach. @param {string} code */
export async function setLanguage(code) {
  const fetched = await fetchJson(`/languages/${code}`);
  if (!fetched) return;
  catalogue = fetched;
  chosen = root.lang = code;
  remember(MEMORY, code);
  history.replaceState(null, "", inLanguage(location.href));
  dispatchEvent(new Event("languagechange"));
}

/** The address with the language that was chosen for this page, if any. @param {string} address */
export function inLanguage(address) {
  const url = new URL(address, location.href);
  if (chosen) url.searchParams.set("lang", chosen);
  return url.href;
}

/**
 * `phrase` is always a literal, so that it can be found for the catalogues.
 * @param {string} phrase
 * @param {Record<string, string | number>} [values] One for each `{name}`.
 */
export function t(phrase, values = {}) {
  return fillIn(catalogue.phrases[phrase] ?? phrase, (name) => values[name]);
}

/** The wording of one of the table's codes, such as `hold/mismatch`. @param {string} key */
export function wordingOf(key) {
  return Object.hasOwn(catalogue.messages, key) ? catalogue.messages[key] : undefined;
}

/**
 * @param {string} wording
 * @param {(name: string) => string | number} valueFor
 */
export function fillIn(wording, valueFor) {
  return wording.replace(/\{(\w+)\}/g, (_, name) => {
    const value = valueFor(name);
    return typeof value === "number" ? number(value) : value;
  });
}

/**
 * @param {number} value
 * @param {Intl.NumberFormatOptions} [options]
 */
export function number(value, options) {
  return value.toLocaleString(root.lang, options);
}

/**
 * @param {string[]} items
 * @param {Intl.ListFormatType} [type]
 */
export function list(items, type = "conjunction") {
  return new Intl.ListFormat(root.lang, { type }).format(items);
}

/** To stand before an amount: seat 3 with 400 € must not read as 3 400 €. @param {string} seat */
export function seatLabel(seat) {
  return t("{seat}:", { seat });
}

export function isFrenchGame() {
  return root.classList.contains("french");
}

/** Null if the server does not give it. @param {string} path */
function fetchJson(path) {
  return fetch(path, { signal: AbortSignal.timeout(ANSWER_MS) })
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
}

/** No page can start without it, and a TV has nobody to reload it. @param {string} path */
async function fetchUntilServed(path) {
  for (;;) {
    const fetched = await fetchJson(path);
    if (fetched) return fetched;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** @param {string} code */
function ownName(code) {
  const name = new Intl.DisplayNames(code, { type: "language" }).of(code) ?? code;
  return name.charAt(0).toLocaleUpperCase(code) + name.slice(1);
}

/** Ours of the same language and script, so that `zh_TW` finds `zh-Hant`. @param {unknown} tag */
function closest(tag) {
  /** @param {string} each */
  const written = (each) => {
    const { language, script } = new Intl.Locale(each.trim().replaceAll("_", "-")).maximize();
    return `${language}-${script}`;
  };
  try {
    return typeof tag === "string"
      ? codes.find((code) => written(code) === written(tag))
      : undefined;
  } catch {
    return undefined; // it is no language tag
  }
}
