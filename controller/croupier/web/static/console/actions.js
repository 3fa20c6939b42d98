// Everything beside the next action: the bar of common ones, and the menu of them all.

import { choose, confirm } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { button } from "../shared/keys.js";
import { handLabel } from "../shared/names.js";
import { LANGUAGES, setLanguage, t } from "../shared/words.js";
import { act, session, table } from "./context.js";
import { recallCoups } from "./recall.js";
import { voids } from "./remedies.js";
import { rule } from "./ruling.js";
import { superviseHold } from "./supervisor.js";

const CAUSES = {
  "face-up-card": "A card is face up in the shoe.",
  "early-card": "A card was exposed while betting was open.",
  "two-cards": "Two cards came out together.",
  "wrong-hand": "A card was put on the wrong hand.",
  "dropped-card": "A card was dropped.",
  equipment: "Equipment fault",
  dispute: "Dispute",
};

// Those with a key are on the bar, whose right end never moves. `run` sends the offer by default.
const OFFERED = [
  { wanted: { type: "extend_betting" }, text: "10 more seconds", key: "+" },
  { wanted: { type: "undo_card" }, text: "Take back the card", key: "+" },
  { wanted: { type: "undo_result" }, text: "Take back the result", key: "7", run: onceSure },
  { wanted: { type: "new_shoe", join: false }, text: "New shoe", key: "9", run: onceSure },
  { wanted: { type: "cut_card" }, text: "Cut card", key: "2", run: onceSure },
  { wanted: { type: "pause", paused: true }, text: "Pause after this coup", key: "3" },
  { wanted: { type: "pause", paused: false }, text: "Resume play", key: "3" },
  {
    wanted: { type: "call_supervisor" },
    text: "Call the supervisor",
    key: "4",
    run: callSupervisor,
  },
  { wanted: { type: "new_shoe", join: true }, text: "Join a shoe in play", run: onceSure },
  { wanted: { type: "open_betting" }, text: "Open betting" },
  { wanted: { type: "confirm" }, text: "Confirm", run: onceSure },
  { wanted: { type: "deal_by_hand", enabled: true }, text: "Key in the cards", run: rule },
  { wanted: { type: "deal_by_hand", enabled: false }, text: "Use the reader again", run: rule },
  {
    wanted: { type: "play_without_camera", enabled: true },
    text: "Play without the camera",
    run: rule,
  },
  {
    wanted: { type: "play_without_camera", enabled: false },
    text: "Use the camera again",
    run: rule,
  },
];

export function barActions() {
  return offered().filter(({ key }) => key);
}

/** Keys that the card pad has `taken` stay with it; the menu still reaches their actions. */
export function bar(taken) {
  const one = ({ key, text, press }) =>
    button("", { keys: taken.includes(key) ? null : key, press }, el("span", text));
  return [
    barActions().map(one),
    one({ key: "6", text: t("Last coups"), press: recallCoups }),
    one({ key: ".", text: t("Menu"), press: menu }),
  ];
}

export function acknowledge(alert) {
  return act({ type: "acknowledge", alert: alert.id });
}

function offered() {
  const reveals = Object.keys(table.state.hands).map((hand) => ({
    wanted: { type: "reveal", hand },
    text: t("Show {hand}", { hand: handLabel(hand) }),
  }));
  const voiding = voids(table.state).map(({ offer, text }) => ({ wanted: offer, text, run: rule }));
  return [...OFFERED, ...voiding, ...reveals]
    .filter(({ wanted }) => table.offer(wanted))
    .map(({ wanted, text, key, run = act }) => ({
      key,
      text: t(text),
      enabled: () => Boolean(table.offer(wanted)),
      press: () => run(table.offer(wanted), t(text)),
    }));
}

async function menu() {
  session.refreshSoon();
  const [alert] = table.state.alerts.filter(({ id }) => id);
  const items = [
    alert && { text: t("Acknowledge"), press: () => acknowledge(alert) },
    table.state.hold && { text: t("Supervisor"), press: superviseHold },
    { text: t("Last coups"), press: recallCoups },
    { text: t("Hand over"), press: handOver },
    !isDealing() && { text: t("Take the table"), press: takeTable },
    ...offered(),
    { text: t("Language"), press: chooseLanguage },
    { text: t("Sign out"), press: signOut },
  ].filter(Boolean);
  const press = await choose({
    title: t("Menu"),
    items: items.map((item) => ({ ...item, value: item.press })),
  });
  press?.();
}

async function onceSure(offer, text) {
  if (await confirm(text, () => table.offer(offer))) act(offer);
}

async function callSupervisor(_, title) {
  const offer = () => table.offer({ type: "call_supervisor" });
  const items = Object.entries(CAUSES).map(([value, text]) => ({ value, text: t(text) }));
  const cause = await choose({ title, items, alive: offer });
  if (cause) act({ ...offer(), cause });
}

async function handOver() {
  // A sign-in ends the last dealer's session, and the page then connects as the new one.
  await session.handOver(t("Hand over"));
}

function isDealing() {
  return table.state.dealer === session.about.member?.name;
}

function takeTable() {
  return act({ type: "hand_over", dealer: session.about.member.name });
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
