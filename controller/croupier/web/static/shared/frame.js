// What surrounds every page: the simulation banner, the offline veil and the masthead's parts.

import { el, paint, range } from "./dom.js";
import { LANGUAGES, language, number, setLanguage, t } from "./words.js";

/** @type {Record<string, () => string>} */
const GAMES = {
  "punto-banco": () => t("Baccarat"),
  "chemin-de-fer": () => t("Chemin de Fer"),
  banque: () => t("Baccarat en Banque"),
};
const banner = el(".banner", { role: "note", hidden: true });
const veil = el(".veil", { role: "alert", hidden: true });

/** @param {HTMLElement} page */
export function mount(page) {
  document.body.append(banner, page, veil);
}

/**
 * Calls `render` whenever the table or the language changes, once there is something to show.
 * @param {import("./table.js").Table} table
 * @param {HTMLElement} page
 * @param {() => void} render
 */
export function follow(table, page, render) {
  const update = () => {
    if (table.status) showSimulated(table.status.simulated);
    const stopped = table.status && table.status.state !== "online";
    showOffline(!table.online && Boolean(table.everLost || stopped));
    page.inert = !table.online;
    page.hidden = !table.known;
    if (page.hidden) return;
    document.documentElement.dataset.game = table.state.game;
    document.documentElement.classList.toggle("french", Boolean(table.state.bank));
    render();
  };
  mount(page);
  table.addEventListener("change", update);
  addEventListener("languagechange", update);
  update();
  table.socket.connect();
}

/** @param {boolean} simulated */
export function showSimulated(simulated) {
  banner.hidden = !simulated;
  document.documentElement.classList.toggle("simulated", simulated);
  paint(banner, null, () => el("span", t("Simulation · not a live game")));
}

/** @param {boolean} offline */
export function showOffline(offline) {
  veil.hidden = !offline;
  paint(veil, null, () =>
    el(
      ".panel",
      el("h1", t("Offline")),
      el("p", t("The connection is lost. Reconnecting…")),
      el(
        ".pulse",
        range(3).map(() => el("i")),
      ),
    ),
  );
}

/**
 * @param {Dom.Child} name
 * @param {Dom.Child} caption
 */
export function brand(name, caption) {
  return el(
    ".brand",
    el("img", { src: "/static/icon.svg", alt: "" }),
    el("div", el("h1", name), el(".caption", caption)),
  );
}

/** @param {Wire.State} state */
export function tableBrand(state) {
  return brand(state.table, GAMES[state.game]?.() ?? state.game);
}

/**
 * @param {Dom.Child} caption
 * @param {Dom.Child} value
 * @param {string} [name]
 */
export function figure(caption, value, name) {
  const text = typeof value === "number" ? number(value) : value;
  return el(".figure", { "data-figure": name }, el(".caption", caption), el("b", text));
}

/** @param {Wire.State} state */
export function position(state) {
  return [
    figure(t("Shoe"), state.shoe ?? "–", "shoe"),
    figure(t("Coup"), state.number || "–", "coup"),
  ];
}

export function nextLanguage() {
  const codes = Object.keys(LANGUAGES);
  setLanguage(codes[(codes.indexOf(language()) + 1) % codes.length]);
}

export function languageButton() {
  return el("button.language", { type: "button", click: nextLanguage }, LANGUAGES[language()]);
}

const toastBox = el(".toast", { role: "alert", hidden: true });
let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  document.body.append(toastBox);
  toastBox.textContent = text;
  toastBox.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => {
    toastBox.hidden = true;
  }, 6000);
}
