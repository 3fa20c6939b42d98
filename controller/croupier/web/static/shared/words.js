// English is the key to every phrase, and stands in for any that has no translation.

import dealing from "./phrases/dealing.js";
import french from "./phrases/french.js";
import players from "./phrases/players.js";
import safety from "./phrases/safety.js";
import staff from "./phrases/staff.js";
import { recall, remember } from "./storage.js";

export const LANGUAGES = {
  en: "English",
  "zh-Hans": "简体中文",
  "zh-Hant": "繁體中文",
  fr: "Français",
};
export const PHRASES = new Map(
  Object.entries({ ...players, ...dealing, ...safety, ...staff, ...french }),
);
const COLUMNS = ["zh-Hans", "zh-Hant", "fr"];
const VARIABLE = /\d+|\b(?:Player|Ponte|Banker|Right|Left)\b/g;
const root = document.documentElement;

const asked = new URLSearchParams(location.search).get("lang");
root.lang = closest(asked ?? recall("language") ?? navigator.language);

export function language() {
  return root.lang;
}

export function setLanguage(code) {
  root.lang = code;
  remember("language", code);
  dispatchEvent(new Event("languagechange"));
}

/** Each `{}` takes the next value. */
export function t(phrase, ...values) {
  const text = PHRASES.get(phrase)?.[COLUMNS.indexOf(root.lang)] ?? phrase;
  return text.replaceAll("{}", () => values.shift() ?? "{}");
}

/** The controller's own English, a sentence at a time, whatever hands and numbers it names. */
export function sentences(text) {
  return text.split(/(?<=\.) /).map((sentence) => {
    if (PHRASES.has(sentence)) return t(sentence);
    const pattern = sentence.replace(VARIABLE, "{}");
    const values = (sentence.match(VARIABLE) ?? []).map((value) => t(value));
    return PHRASES.has(pattern) ? t(pattern, ...values) : sentence;
  });
}

export function say(text) {
  return sentences(text).join(" ");
}

/** A name on the wire, such as `banker` or `shoe-ended`, as a label. */
export function label(name) {
  return t(name.charAt(0).toUpperCase() + name.slice(1).replaceAll("-", " "));
}

/** In Chemin de Fer the hand that the wire calls `player` is the ponte's. */
export function handLabel(name, game = root.dataset.game) {
  return name === "player" && game === "chemin-de-fer" ? t("Ponte") : label(name);
}

export function isFrenchGame() {
  return root.classList.contains("french");
}

function closest(tag) {
  if (/^zh.*-(hant|tw|hk|mo)/i.test(tag) && !/hans/i.test(tag)) return "zh-Hant";
  if (/^zh/i.test(tag)) return "zh-Hans";
  return /^fr/i.test(tag) ? "fr" : "en";
}
