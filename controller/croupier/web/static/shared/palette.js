// Works a house's three colours into all those that house.css needs. Whatever the three are, text
// keeps the contrast that WCAG asks for on every shade behind it.

/** @typedef {number[]} Rgb Each from 0 to 255. */

const WHITE = [255, 255, 255];
const BLACK = [0, 0, 0];
const CONTRAST = 4.5;
// A fill need only be told from what is around it.
const FILL_CONTRAST = 1.6;
const STEP = 0.02;
const USUAL = { background: "#070c0b", felt: "#14503f", accent: "#d9b970" };
// These mean something, so they keep their hue in any house.
const SIGNALS = {
  caution: "#ffb62e",
  danger: "#ff6b66",
  banker: "#ff8f8f",
  player: "#8fbaff",
  tie: "#76dca0",
};
// The lightest that a hand's heading or a betting spot gets.
const DEEP = "#177a40";

/**
 * @param {Partial<typeof USUAL>} chosen
 * @returns {Record<string, string>}
 */
export function palette(chosen) {
  const accent = rgb(chosen.accent ?? USUAL.accent);
  const { background, felt } = grounds(chosen);
  const page = pageShades(background);
  const cloth = isLight(felt) ? [mix(felt, WHITE, 0.3), felt] : [felt, mix(felt, BLACK, 0.45)];
  const fill = readable(accent, [background], FILL_CONTRAST);
  const gilt = isLight(fill) ? [mix(fill, WHITE, 0.4), fill] : [fill, mix(fill, BLACK, 0.3)];
  return {
    scheme: isLight(background) ? "light" : "dark",
    night: hex(background),
    shade: `${hex(background)}e0`,
    page: `radial-gradient(120% 80% at 50% 0, ${stops([page.panel, background])})`,
    panel: `linear-gradient(${stops([page.panel, mix(page.panel, background, 0.5)])})`,
    button: `linear-gradient(${stops([page.button, page.panel])})`,
    felt: `radial-gradient(90% 130% at 50% 0, ${stops(cloth)})`,
    well: isLight(felt) ? "#ffffff88" : "#00000088",
    gilt: `linear-gradient(${stops(gilt)})`,
    "on-gilt": hex(readable(fill, gilt, 2 * CONTRAST)),
    glow: hex(mix(accent, WHITE, 0.4)),
    spot: hex(readable(mix(felt, [70, 70, 70], 0.4), [WHITE], 7)),
    "card-back": hex(readable(accent, [WHITE], 12)),
    paper: `linear-gradient(#ffffff, ${hex(mix([246, 246, 246], accent, 0.07))})`,
    ruling: hex(mix([200, 200, 200], accent, 0.15)),
    ...inks("page", [background, page.panel, page.button], accent),
    ...inks("felt", cloth, accent),
    ...inks("deep", [rgb(DEEP)], accent),
  };
}

/** Either one, if it is left out, is a shade of the other. @param {Partial<typeof USUAL>} chosen */
function grounds({ background, felt }) {
  if (background && !felt) {
    const given = rgb(background);
    return { background: given, felt: mix(given, inkOn(given), 0.1) };
  }
  if (felt && !background) return { background: mix(rgb(felt), BLACK, 0.85), felt: rgb(felt) };
  return { background: rgb(background ?? USUAL.background), felt: rgb(felt ?? USUAL.felt) };
}

/** Panels and buttons are lighter than the page, if text can afford it. @param {Rgb} background */
function pageShades(background) {
  /** @type {(towards: Rgb, panel: number, button: number) => { panel: Rgb, button: Rgb }} */
  const shades = (towards, panel, button) => ({
    panel: mix(background, towards, panel),
    button: mix(background, towards, button),
  });
  if (isLight(background)) return shades(WHITE, 0.45, 0.8);
  const raised = shades(WHITE, 0.06, 0.13);
  return contrast(raised.button, WHITE) > 1.5 * CONTRAST ? raised : shades(BLACK, 0.2, 0.35);
}

/**
 * The colours of text and lines on one surface.
 * @param {string} surface
 * @param {Rgb[]} shades
 * @param {Rgb} accent
 */
function inks(surface, shades, accent) {
  const [ground] = shades;
  const ink = inkOn(ground);
  const gold = readable(accent, shades);
  const wanted = {
    ink: mix(ink, ground, 0.06),
    muted: mix(ink, ground, 0.32),
    accent: gold,
    strong: mix(gold, ink, isLight(ground) ? 0.1 : 0.35),
    ...Object.fromEntries(Object.entries(SIGNALS).map(([name, colour]) => [name, rgb(colour)])),
  };
  const named = Object.entries(wanted).map(([name, colour]) => [
    `${surface}-${name}`,
    hex(readable(colour, shades)),
  ]);
  return { ...Object.fromEntries(named), [`${surface}-line`]: `${hex(gold)}55` };
}

/**
 * The colour, moved towards black or white only as far as it must be.
 * @param {Rgb} colour
 * @param {Rgb[]} shades
 */
function readable(colour, shades, least = CONTRAST) {
  const ink = inkOn(shades[0]);
  for (let share = 0; share < 1; share += STEP) {
    const moved = mix(colour, ink, share);
    if (shades.every((shade) => contrast(moved, shade) >= least)) return moved;
  }
  return ink;
}

/** @param {Rgb} ground */
function inkOn(ground) {
  return isLight(ground) ? BLACK : WHITE;
}

/** @param {Rgb} colour */
function isLight(colour) {
  return contrast(colour, BLACK) > contrast(colour, WHITE);
}

/** @type {(one: Rgb, other: Rgb) => number} */
function contrast(one, other) {
  const both = [luminance(one) + 0.05, luminance(other) + 0.05];
  return Math.max(...both) / Math.min(...both);
}

/** @param {Rgb} colour */
function luminance(colour) {
  const [red, green, blue] = colour
    .map((part) => part / 255)
    .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** @type {(from: Rgb, to: Rgb, share: number) => Rgb} */
function mix(from, to, share) {
  return from.map((part, index) => Math.round(part + (to[index] - part) * share));
}

/** @param {string} colour `#rrggbb` */
function rgb(colour) {
  return [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
}

/** @param {Rgb} colour */
function hex(colour) {
  return `#${colour.map((part) => part.toString(16).padStart(2, "0")).join("")}`;
}

/** @param {Rgb[]} colours */
function stops(colours) {
  return colours.map(hex).join(", ");
}
