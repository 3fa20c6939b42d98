// What people call the things that the office's server names.

import { t, wordingOf } from "../shared/words.js";

/** @param {Record<string, () => string>} names */
export function naming(names) {
  return (/** @type {string} */ name) => (Object.hasOwn(names, name) ? names[name]() : name);
}

export const roleName = naming({
  manager: () => t("Manager"),
  surveillance: () => t("Surveillance"),
  supervisor: () => t("Supervisor"),
  dealer: () => t("Dealer"),
  terminal: () => t("Terminal"),
});

export const figureName = naming({
  coups: () => t("Coups"),
  bets: () => t("Bets"),
  staked: () => t("Staked"),
  returned: () => t("Returned"),
  win: () => t("Win"),
  theoretical_win: () => t("Theoretical win"),
  commission: () => t("Commission"),
  drop: () => t("Drop"),
  cash_outs: () => t("Cashed out"),
  credit_adjusted: () => t("Credit adjusted"),
  credit_outstanding: () => t("Credit outstanding"),
  fills: () => t("Fills"),
  credits: () => t("Credits to the cage"),
  chip_win: () => t("Chip win"),
  coups_per_hour: () => t("Coups an hour"),
  holds: () => t("Holds"),
  voids: () => t("Voids"),
  corrections: () => t("Corrections"),
  win_from_earlier_days: () => t("Win from earlier days"),
  win_changed_later: () => t("Win changed later"),
  lost_coups: () => t("Coups lost in a restore"),
  lost_win: () => t("Win lost in a restore"),
});

export const rulingName = naming({
  any: () => t("Any ruling"),
  void: () => t("Void the coup"),
  resume: () => t("Resume play"),
  rebuild: () => t("Rebuild in shoe order"),
  rescan: () => t("Use the second scan"),
  dispose_card: () => t("Dispose of a card"),
  correct: () => t("Correct the result"),
  deal_by_hand: () => t("Key in the cards"),
  play_without_camera: () => t("Play without the camera"),
  adjust_credit: () => t("Adjust the credit"),
  reconcile: () => t("Reconcile"),
  clear_item: () => t("Staff's list"),
  set_limits: () => t("Change the limits"),
  close_table: () => t("Close the table"),
  open_table: () => t("Open the table"),
  chip_fill: () => t("Record a fill"),
  chip_credit: () => t("Record a credit"),
});

/** The archive has a hold's code, without the details that some wordings need. @param {string} code */
export function holdName(code) {
  const wording = wordingOf(`hold/${code}`);
  return wording?.replace(/\{\w+\}/g, "…") ?? code;
}
