import { BankPanel } from "../shared/bank.js";
import { deviceLamps } from "../shared/devices.js";
import { choose, closeDialog, confirm, refreshDialog } from "../shared/dialog.js";
import { el, paint } from "../shared/dom.js";
import { figure, follow, position, tableBrand } from "../shared/frame.js";
import { button, listenToKeys } from "../shared/keys.js";
import { NoticeLine } from "../shared/limits.js";
import { sayAlert, sayRefusal } from "../shared/messages.js";
import { money } from "../shared/money.js";
import { Road } from "../shared/roads.js";
import { Hands, notices, outcomeText, resultOnShow, resultTags, seatsOf } from "../shared/stage.js";
import { seatLabel, t } from "../shared/words.js";
import { acknowledge, bar, barActions } from "./actions.js";
import { soundAlarm } from "./alarm.js";
import { complain, controls, session, table } from "./context.js";
import { Dues } from "./dues.js";
import { accounts, refreshLive } from "./money/accounts.js";
import { Glance } from "./money/glance.js";
import { NextAction } from "./next.js";
import { lateAnswers, outcomes, resumeResending } from "./resending.js";
import { listenToScanner } from "./scanner.js";

// The socket of a session that is ending closes a moment before the page hears why.
const SIGN_OUT_MS = 250;

const masthead = el("header.masthead");
const alerts = el(".alerts");
const hands = new Hands();
const beads = new Road("bead_plate");
const strip = el(".strip");
const next = new NextAction(render);
const actions = el("nav.bar");
const bank = new BankPanel();
const dues = new Dues();
const glance = new Glance();
const notice = new NoticeLine();
const felt = el(".felt.panel", bank.node, hands.node, beads.node, dues.node, strip);
controls.append(alerts, notice.node, el(".work", felt, glance.node, next.node), actions);
const page = el("main.console", masthead, controls);
/** @type {string[]} */
let alarms = [];
let wasOnline = false;

function render() {
  const { state, status, board } = table;
  document.title = `${state.table} · ${t("Console")}`;
  const name = session.about.member?.name;
  paint(
    masthead,
    [state.table, state.shoe, state.number, state.cards.left, status.devices, name, state.dealer],
    () => [
      tableBrand(state),
      position(state),
      state.cards.left !== null && figure(t("Cards left"), state.cards.left, "left"),
      el(".devices", deviceLamps(status.devices)),
      state.dealer !== name && figure(t("Dealer"), state.dealer ?? t("Nobody"), "dealer"),
      figure(t("Signed in"), name, "member"),
    ],
  );
  next.show(state);
  showFelt(state, board);
  bank.show(state, status);
  const { taken } = next;
  paint(alerts, [outcomes, state.alerts, state.hold, taken], () => alertRows(state, status, taken));
  paint(actions, [barActions(), accounts.inUse, taken], () => bar(taken));
  glance.show();
  notice.show(table);
  refreshLive();
  dues.show(state, status); // last, as it fits the room that is left
  refreshDialog();
}

/**
 * @param {Wire.State} state
 * @param {Wire.Board} board
 */
function showFelt(state, board) {
  const keying = next.pad && Object.values(state.hands).some(({ cards }) => cards.length > 0);
  const result = keying ? null : resultOnShow(state);
  const outcomesOnly = state.prompt.code === "enter-result";
  hands.node.hidden = outcomesOnly;
  beads.node.hidden = !outcomesOnly;
  hands.show(
    { ...state.hands, ...result?.hands },
    { result, readings: state.readings, next: state.prompt.to, seats: seatsOf(state) },
  );
  beads.show(board.roads);
  paint(strip, state.seq, () => [
    result &&
      el(".outcome-text", { "data-winner": result.winner ?? result.status }, outcomeText(result)),
    result && el(".caption", resultTags(result).join(" · ")),
    notices(state),
    state.paused && el(".notice", t("Paused")),
    state.without_camera && el(".notice", t("Without the camera")),
  ]);
}

/**
 * @param {Wire.State} state
 * @param {Wire.Status} status
 * @param {string[]} taken
 */
function alertRows(state, status, taken) {
  // The prompt already tells of the hold, and stays until a ruling.
  const shown = state.alerts.filter(({ source }) => !(state.hold && source === "hold"));
  /** @type {(index: number, press: () => unknown) => Dom.Child} */
  const acknowledging = (index, press) =>
    button("", { keys: index === 0 && !taken.includes("*") && "*", press }, t("Acknowledge"));
  const late = outcomes.map(({ text, done, acknowledge }, index) =>
    el(
      ".alert",
      { role: "alert", "data-done": done },
      el("b", done ? "✓" : "!"),
      el("span", text),
      acknowledging(index, acknowledge),
    ),
  );
  const raised = shown.map((alert, index) => {
    const amounts = Object.entries(alert.amounts).map(([seat, amount]) => [
      " ",
      el("span.owed", `${seatLabel(seat)} ${money(amount, status, { signed: true })}`),
    ]);
    return el(
      ".alert",
      { role: "alert" },
      el("b", "!"),
      el("span", sayAlert(alert, status), amounts),
      alert.id > 0 && acknowledging(late.length + index, () => acknowledge(alert)),
    );
  });
  return [late, raised];
}

function raiseAlarms() {
  const known = alarms;
  alarms = table.state?.alerts.map(({ id, code }) => `${id} ${code}`) ?? [];
  const lost = wasOnline && !table.online;
  wasOnline = table.online;
  if (lost) {
    closeDialog();
    setTimeout(() => session.between || soundAlarm(), SIGN_OUT_MS);
  }
  if (alarms.some((alarm) => !known.includes(alarm))) soundAlarm();
}

/** Signing in takes a table that has no dealer. It takes one from a colleague only on request. */
async function announceDealer() {
  const { arrival, about } = session;
  if (!about.member) return;
  const { name, role } = about.member;
  const { dealer } = table.state;
  session.arrival = null;
  // A forked journal cannot know who is dealing.
  const forgotten = !dealer && table.state.alerts.some(({ code }) => code === "journal-forked");
  if (!(arrival || forgotten) || dealer === name) return;
  const unasked = arrival === "hand-over" || (arrival && !dealer);
  if (unasked || ((role === "dealer" || forgotten) && (await takesOverFrom(dealer)))) {
    const { error } = await table.command({ type: "hand_over", dealer: name });
    if (error) complain(sayRefusal(error, table.status));
  }
}

/** @param {string | null} dealer */
function takesOverFrom(dealer) {
  if (!dealer) return confirm(t("Take the table"), () => !table.state.dealer);
  const items = [
    { text: t("Leave it with {dealer}", { dealer }), value: false },
    { text: t("Take the table"), value: true },
  ];
  return choose({ title: t("{dealer} has the table", { dealer }), items });
}

table.addEventListener("change", raiseAlarms);
table.addEventListener("online", announceDealer);
accounts.addEventListener("change", render);
lateAnswers.addEventListener("change", render);
resumeResending();
listenToScanner();
listenToKeys();
follow(table, page, render);
