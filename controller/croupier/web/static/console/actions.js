// Everything beside the next action: the bar of common ones, and the menu of them all.

import { ask, choose, confirm } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { button } from "../shared/keys.js";
import { handLabel } from "../shared/names.js";
import { LANGUAGES, setLanguage, t } from "../shared/words.js";
import { bankMenuItems } from "./banking.js";
import { summary } from "./briefs.js";
import { act, session, table } from "./context.js";
import { accounts } from "./money/accounts.js";
import { browseSeats } from "./money/seats.js";
import { manageTable } from "./period.js";
import { recallCoups } from "./recall.js";
import { voids } from "./remedies.js";
import { outcomes } from "./resending.js";
import { rule } from "./ruling.js";
import { changeStaff } from "./staff.js";
import { superviseHold } from "./supervisor.js";

/** @typedef {(offer: Wire.Offer, text: string) => Promise<void>} Run */
/**
 * @typedef {object} Action
 * @property {Partial<Wire.Offer>} wanted
 * @property {string} text
 * @property {string} [key] Those with a key are on the bar, whose right end never moves.
 * @property {Run} [run] By default, it sends the offer.
 */

export function barActions() {
  return offered().filter(({ key }) => key);
}

/**
 * Keys that the card pad has `taken` stay with it; the menu still reaches their actions.
 * @param {string[]} taken
 */
export function bar(taken) {
  /** @param {{ key?: string, text: string, press: () => unknown }} action */
  const one = ({ key = "", text, press }) =>
    button("", { keys: taken.includes(key) ? null : key, press }, el("span", text));
  return [
    barActions().map(one),
    accounts.inUse && one({ key: "5", text: t("Seats"), press: browseSeats }),
    one({ key: "6", text: t("Last coups"), press: recallCoups }),
    one({ key: ".", text: t("Menu"), press: menu }),
  ];
}

/** @param {Wire.Alert} alert */
export function acknowledge(alert) {
  return act({ type: "acknowledge", alert: alert.id });
}

/** @returns {Action[]} */
function actions() {
  return [
    { wanted: { type: "extend_betting" }, text: t("10 more seconds"), key: "+" },
    { wanted: { type: "undo_card" }, text: t("Take back the card"), key: "+" },
    { wanted: { type: "undo_result" }, text: t("Take back the result"), key: "7", run: takeBack },
    { wanted: { type: "new_shoe", join: false }, text: t("New shoe"), key: "9", run: onceSure },
    { wanted: { type: "cut_card" }, text: t("Cut card"), key: "2", run: onceSure },
    { wanted: { type: "pause", paused: true }, text: t("Pause after this coup"), key: "3" },
    { wanted: { type: "pause", paused: false }, text: t("Resume play"), key: "3" },
    { wanted: { type: "call_supervisor" }, text: t("Call the supervisor"), key: "4", run: call },
    { wanted: { type: "new_shoe", join: true }, text: t("Join a shoe in play"), run: onceSure },
    { wanted: { type: "open_betting" }, text: t("Open betting") },
    { wanted: { type: "confirm" }, text: t("Confirm"), run: onceSure },
    signed({ type: "deal_by_hand", enabled: true }, t("Key in the cards")),
    signed({ type: "deal_by_hand", enabled: false }, t("Use the reader again")),
    signed({ type: "play_without_camera", enabled: true }, t("Play without the camera")),
    signed({ type: "play_without_camera", enabled: false }, t("Use the camera again")),
    ...voids(table.state).map(({ offer, text }) => signed(offer, text)),
    ...Object.keys(table.state.hands).map(reveal),
  ];
}

/** @type {(wanted: Partial<Wire.Offer>, text: string) => Action} */
function signed(wanted, text) {
  /** @type {Run} */
  const run = async (offer) => {
    await rule(offer, text, { alive: () => table.offer(offer) });
  };
  return { wanted, text, run };
}

/** @type {(hand: string) => Action} */
function reveal(hand) {
  return { wanted: { type: "reveal", hand }, text: t("Show {hand}", { hand: handLabel(hand) }) };
}

function offered() {
  return actions()
    .filter(({ wanted }) => table.offer(wanted))
    .map(({ wanted, text, key, run = act }) => ({
      key,
      text,
      enabled: () => Boolean(table.offer(wanted)),
      press: () => {
        const offer = table.offer(wanted);
        return offer && run(offer, text);
      },
    }));
}

async function menu() {
  session.refreshSoon();
  const [alert] = table.state.alerts.filter(({ id }) => id);
  const first = outcomes[0]?.acknowledge ?? (alert && (() => acknowledge(alert)));
  const items = [
    first && { text: t("Acknowledge"), press: first },
    table.state.hold && { text: t("Supervisor"), press: superviseHold },
    { text: t("Last coups"), press: recallCoups },
    accounts.inUse && { text: t("Seats"), press: browseSeats },
    { text: t("Hand over"), press: handOver },
    !isDealing() && { text: t("Take the table"), press: takeTable },
    ...offered(),
    ...bankMenuItems(),
    { text: t("Limits and closing"), press: manageTable },
    { text: t("Language"), press: chooseLanguage },
    { text: t("Sign out"), press: signOut },
    { text: t("Staff"), press: changeStaff },
  ].filter((item) => !!item);
  const press = await choose({
    title: t("Menu"),
    items: items.map((item) => ({ ...item, value: item.press })),
  });
  press?.();
}

/** @type {Run} */
async function onceSure(offer, text) {
  if (await confirm(text, () => table.offer(offer))) act(offer);
}

/** @type {Run} */
async function takeBack(offer, title) {
  const result = table.state.last_result;
  const shown = result && el(".preview", summary(result));
  const sure = await ask({
    title,
    kind: ".narrow",
    alive: () => table.offer(offer),
    // A stray key may have opened it, so the next Enter must not find it there.
    abandon: (answer) => answer(null),
    body: (answer) => [
      shown,
      button(".primary", { keys: "Enter", press: () => answer(true) }, t("Confirm")),
    ],
  });
  if (sure) act(offer);
}

/** @type {Run} */
async function call(_, title) {
  const offer = () => table.offer({ type: "call_supervisor" });
  /** @type {{ value: Wire.CommandCallSupervisor["cause"], text: string }[]} */
  const items = [
    { value: "face-up-card", text: t("A card is face up in the shoe.") },
    { value: "early-card", text: t("A card was exposed while betting was open.") },
    { value: "two-cards", text: t("Two cards came out together.") },
    { value: "wrong-hand", text: t("A card was put on the wrong hand.") },
    { value: "dropped-card", text: t("A card was dropped.") },
    { value: "equipment", text: t("Equipment fault") },
    { value: "dispute", text: t("Dispute") },
  ];
  const cause = await choose({ title, items, alive: offer });
  if (cause) act({ type: "call_supervisor", coup: offer()?.coup, cause });
}

async function handOver() {
  // A sign-in ends the last dealer's session, and the page then connects as the new one.
  await session.handOver(t("Hand over"));
}

function isDealing() {
  return table.state.dealer === session.about.member?.name;
}

function takeTable() {
  return act({ type: "hand_over", dealer: session.about.member?.name ?? null });
}

async function chooseLanguage() {
  const items = Object.entries(LANGUAGES).map(([value, text]) => ({ value, text }));
  const code = await choose({ title: t("Language"), items });
  if (code) setLanguage(code);
}

async function signOut() {
  if (!(await confirm(t("Sign out")))) return;
  await session.refresh().catch(() => null);
  if (isDealing() && !session.about.elsewhere) {
    await table.command({ type: "hand_over", dealer: null });
  }
  await session.signOut();
}
