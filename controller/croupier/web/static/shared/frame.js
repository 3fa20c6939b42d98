// What surrounds every page: the simulation banner, the offline veil and the masthead's parts.

import { el, paint, range } from "./dom.js";
import { emblem, followLook, house } from "./house.js";
import { didYouMean, unheardPanel, whereabouts } from "./whereabouts.js";
import { LANGUAGES, language, number, setLanguage, t } from "./words.js";

/** @type {Record<string, () => string>} */
const GAMES = {
  "punto-banco": () => t("Baccarat"),
  "chemin-de-fer": () => t("Chemin de Fer"),
  banque: () => t("Baccarat en Banque"),
};
export const banner = el(".banner", { role: "note", hidden: true });
const veil = el(".veil", { role: "alert", hidden: true });
const brandBox = el(".brand");
// A terminal shows this in place of its masthead while nobody is signed in.
const idleBrand = el(".idle-brand");
/** @type {[name: Dom.Child, caption: Dom.Child]} */
let branding = ["", ""];

addEventListener("housechange", () => {
  brand(...branding);
  idleBrand.replaceChildren(
    ...(house.name || house.logo ? [emblem(), el("h1", { dir: "auto" }, house.name)] : []),
  );
});

/** @param {HTMLElement} page */
export function mount(page) {
  document.body.append(banner, page, idleBrand, veil);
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
    showOffline(!table.online && Boolean(table.everLost || stopped), hint());
    page.inert = !table.online;
    page.hidden = !table.known;
    if (page.hidden) return;
    markGame(table.state);
    render();
  };
  const hint = whereabouts(table, update);
  // The console keeps its own colours, in which an alarm always stands out.
  if (location.pathname !== "/console") followLook(table);
  mount(page);
  table.addEventListener("change", update);
  addEventListener("languagechange", update);
  update();
  table.socket.connect();
}

/** Styles and wording follow the game. @param {Wire.State} state */
export function markGame({ game, bank }) {
  document.documentElement.dataset.game = game;
  document.documentElement.classList.toggle("french", Boolean(bank));
}

/** @param {boolean} simulated */
export function showSimulated(simulated) {
  banner.hidden = !simulated;
  document.documentElement.classList.toggle("simulated", simulated);
  paint(banner, null, () => el("span", t("Simulation · not a live game")));
}

/**
 * @param {boolean} offline
 * @param {import("./whereabouts.js").Hint | null} [hint]
 */
export function showOffline(offline, hint = null) {
  veil.hidden = !offline;
  paint(veil, hint, () => (hint?.unheard ? unheardPanel(hint) : offlinePanel(hint)));
}

/** @param {import("./whereabouts.js").Hint | null} hint */
function offlinePanel(hint) {
  return el(
    ".panel",
    el("h1", t("Offline")),
    el("p", t("The connection is lost. Reconnecting…")),
    hint && didYouMean(hint),
    el(
      ".pulse",
      range(3).map(() => el("i")),
    ),
  );
}

/**
 * The page's one emblem and title. If the house has a name, that leads and these follow.
 * @param {Dom.Child} name
 * @param {Dom.Child} caption
 */
export function brand(name, caption) {
  branding = [name, caption];
  const own = el("span.own-name", name);
  const title = el("h1", { dir: "auto", title: house.name }, house.name ?? own);
  const small = el(".caption", house.name && name && [own, " · "], caption);
  brandBox.classList.toggle("named", Boolean(house.name));
  brandBox.replaceChildren(emblem(), el("div", title, small));
  return brandBox;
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
