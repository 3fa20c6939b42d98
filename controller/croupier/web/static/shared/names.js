// What people call the things that messages name.

import { t, wordingOf } from "./words.js";

/** @type {Record<string, () => string>} */
const NAMES = {
  player: () => t("Player"),
  banker: () => t("Banker"),
  right: () => t("Right"),
  left: () => t("Left"),

  ready: () => t("Ready"),
  burning: () => t("Burning"),
  betting: () => t("Betting"),
  dealing: () => t("Dealing"),
  held: () => t("Held"),
  "shoe-ended": () => t("Shoe ended"),
  offline: () => t("Offline"),
  stopped: () => t("Stopped"),

  shoe: () => t("Shoe"),
  camera: () => t("Camera"),
  journal: () => t("Journal"),
  broker: () => t("Broker"),
  wallet: () => t("Wallet"),
  person: () => t("Person"),

  starting: () => t("Starting"),
  down: () => t("Down"),
  stuck: () => t("Stuck"),
  garbled: () => t("Garbled"),
  dark: () => t("Dark"),
  frozen: () => t("Frozen"),
  moved: () => t("Moved"),
  duplicate: () => t("Duplicate"),

  match: () => t("Match"),
  mismatch: () => t("Mismatch"),
  unsure: () => t("Unsure"),
  pending: () => t("Pending"),
};

/** A hand, phase, device, witness, device's state or verdict. @param {string} name */
export function label(name) {
  return Object.hasOwn(NAMES, name) ? NAMES[name]() : name;
}

/** In Chemin de Fer the hand that the wire calls `player` is the ponte's. @param {string} name */
export function handLabel(name, game = document.documentElement.dataset.game) {
  return name === "player" && game === "chemin-de-fer" ? t("Ponte") : label(name);
}

/** A wager that a house has named itself has only that name. @param {string} name */
export function wagerName(name) {
  return name === "bank" ? t("Bank") : (wordingOf(`wager/${name}`) ?? name);
}

/** @param {Wire.WagerView} wager */
export function wagerTitle({ rule, title }) {
  return wordingOf(`wager/${rule}`) ?? title;
}
