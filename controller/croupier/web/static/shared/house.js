// The house's name, logo and colours. `housechange` is dispatched when they arrive or change.

import { SUITS } from "./cards.js";
import { el, svg } from "./dom.js";
import { palette } from "./palette.js";

/** @typedef {Pick<Wire.House, "name" | "logo" | "colours">} Look Here `logo` is a path. */

// A page with no socket has no other way to learn that its table has restarted.
const REFRESH_MS = 10_000;
const ANSWER_MS = 2500;
/** Where a display serves this page's table. On a table's own server, it is empty. */
export const TABLE_PATH = location.pathname.match(/^\/tables\/[^/]+/)?.[0] ?? "";

/** @type {Look} */
export const house = { name: null, logo: null, colours: {} };
const root = document.documentElement;
const favicon = document.querySelector("link[rel=icon]");
let applied = JSON.stringify(house);

/** Gives the page the house's look, and keeps it up to date. @param {EventTarget} [table] */
export function followLook(table) {
  table?.addEventListener("online", refresh);
  setInterval(refresh, REFRESH_MS);
  return refresh();
}

/** The logo or, if there is none that the browser can show, a chip in the accent colour. */
export function emblem() {
  if (!house.logo) return chip();
  const logo = el("img.emblem", { src: house.logo, alt: "" });
  logo.addEventListener("error", () => {
    logo.replaceWith(chip());
    applied = ""; // the server may only have been away
  });
  return logo;
}

function chip() {
  const ring = { cx: 32, cy: 32, fill: "none", stroke: "currentcolor" };
  return svg(
    "svg.emblem",
    { viewBox: "0 0 64 64", "aria-hidden": "true" },
    svg("circle", { ...ring, r: 30, "stroke-width": 2 }),
    svg("circle", { ...ring, r: 24.5, "stroke-width": 5, "stroke-dasharray": "8 11.24" }),
    svg("path", { d: SUITS.D, fill: "currentcolor", transform: "translate(17 17) scale(.3)" }),
  );
}

async function refresh() {
  /** @type {Look | null} */
  const look = await fetch(`${TABLE_PATH}/house`, { signal: AbortSignal.timeout(ANSWER_MS) })
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
  if (!look || JSON.stringify(look) === applied) return;
  applied = JSON.stringify(look);
  Object.assign(house, look);
  for (const [name, value] of Object.entries(palette(look.colours))) {
    root.style.setProperty(`--house-${name}`, value);
  }
  root.classList.toggle("coloured", Object.keys(look.colours).length > 0);
  root.style.setProperty("--letters", String(widthOf(look.name ?? "")));
  favicon?.setAttribute("href", look.logo ?? "/static/icon.svg");
  dispatchEvent(new Event("housechange"));
}

/** In Latin letters, of which a Chinese or Korean character takes two. @param {string} name */
function widthOf(name) {
  return name.replace(/[\p{sc=Han}\p{sc=Hangul}]/gu, "mm").length || 1;
}
