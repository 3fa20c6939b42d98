import { BankPanel } from "../shared/bank.js";
import { confirm, refreshDialog } from "../shared/dialog.js";
import { el, paint } from "../shared/dom.js";
import { brand, figure, follow, languageButton, position, toast } from "../shared/frame.js";
import { button, listenToKeys } from "../shared/keys.js";
import { money } from "../shared/money.js";
import { askRoad, ROAD_NAMES, Road } from "../shared/roads.js";
import { Session } from "../shared/session.js";
import { Stage } from "../shared/stage.js";
import { Table } from "../shared/table.js";
import { Tableaux } from "../shared/tableaux.js";
import { t } from "../shared/words.js";
import { chip, denominations } from "./chips.js";
import { Questions } from "./questions.js";
import { Seat } from "./seat.js";
import { Spots } from "./spots.js";

/** @typedef {import("./ledger.js").Ledger} Ledger */

const session = new Session("terminal");
const table = new Table("/terminal/socket", () => session.ensure());
const seat = new Seat(table, session, render);
const stage = new Stage(table);
const spots = new Spots(addChip);
const bank = new BankPanel();
const questions = new Questions(table, seat);
const tableaux = new Tableaux(["bead_plate", "big_road"]);
const roads = ROAD_NAMES.map((name) => new Road(name));
const masthead = el("header.masthead");
const ask = el("section.road.ask");
const rack = el(".rack");
const actions = el(".actions");
const roadsBox = el(
  ".roads",
  roads.map((road) => road.node),
  ask,
);
const page = el(
  "main.terminal",
  masthead,
  stage.node,
  roadsBox,
  tableaux.node,
  spots.node,
  questions.node,
  bank.node,
  el("footer", rack, actions),
);

/** Chips on the layout are not bets until they are confirmed. @type {Map<string, number>} */
let staged = new Map();
let chosenChip = 0;

function render() {
  const { state, board, status } = table;
  const { ledger } = seat;
  if (!ledger) return;
  document.title = `${state.table} · ${ledger.client}`;
  if (!isOpen() && staged.size > 0) {
    staged = new Map();
    toast(t("Chips that were not confirmed have been taken back."));
  }
  const staked = sum(standing());
  paint(masthead, [state.shoe, state.number, ledger.client, ledger.total, staked], () => [
    brand(state.table, ledger.client),
    position(state),
    figure(t("Your bets"), money(staked, status), "staked"),
    button(
      ".running",
      { press: resetTotal },
      figure(t("Win / loss"), money(ledger.total, status, { signed: true }), "total"),
    ),
    languageButton(),
  ]);
  stage.show(state);
  for (const road of roads) road.show(board.roads);
  paint(ask, board.roads.ask, () => askRoad(board.roads));
  tableaux.show(board.tableaux);
  bank.show(state, status, ledger.client);
  questions.show();
  spots.node.hidden = !questions.node.hidden;
  spots.show(ownWagers(), status, (wager) => describe(wager, ledger));
  showRack(denominations(Object.values(board.wagers)));
  showActions(ledger);
  refreshDialog();
}

function ownWagers() {
  const { state, board } = table;
  if (!state.bank) return board.wagers;
  const place = seat.ledger && state.bank.places[seat.ledger.client];
  const names = place?.wagers ?? [];
  return Object.fromEntries(names.map((name) => [name, board.wagers[name]]));
}

function isOpen() {
  return seat.ready && table.state.phase === "betting";
}

/** @param {string} wager */
function isOffered(wager) {
  return wager in ownWagers() && !table.state.closed_wagers.includes(wager);
}

function standing() {
  const { coup, bank } = table.state;
  /** @param {Wire.BetView} bet */
  const staysUp = ({ id }) => bank?.stakes.some((stake) => stake.id === id);
  return seat.ledger?.bets.filter((bet) => bet.coup === coup || staysUp(bet)) ?? [];
}

/**
 * @template {{ wager: string, stake: number }} Bet
 * @param {Bet[]} bets
 * @param {string} [wager]
 * @param {(bet: Bet) => number} [amountOf]
 */
function sum(bets, wager, amountOf = ({ stake }) => stake) {
  const those = bets.filter((bet) => !wager || bet.wager === wager);
  return those.reduce((total, bet) => total + amountOf(bet), 0);
}

/**
 * @param {string} wager
 * @param {Ledger} ledger
 */
function describe(wager, { lastSettlement, unanswered }) {
  const { state } = table;
  const fresh = lastSettlement && lastSettlement.coup === state.last_result?.coup;
  const idle = state.phase !== "dealing" && staged.size === 0 && standing().length === 0;
  const sent = unanswered.filter((command) => "stake" in command);
  return {
    open: isOpen() && isOffered(wager),
    placed: sum(standing(), wager),
    staged: (staged.get(wager) ?? 0) + sum(sent, wager),
    returned: fresh && idle ? sum(lastSettlement.bets, wager, ({ returned }) => returned) : 0,
  };
}

/** @param {number[]} values */
function showRack(values) {
  if (!values.includes(chosenChip)) [chosenChip] = values;
  /** @param {number} value */
  const choose = (value) => () => {
    chosenChip = value;
    render();
  };
  paint(rack, [values, chosenChip], () =>
    values.map((value, index) => {
      const options = { press: choose(value), "aria-pressed": String(value === chosenChip) };
      return button(
        ".chip-key",
        { ...options, "data-chip": value },
        chip(value, index, table.status),
      );
    }),
  );
}

/** @param {Ledger} ledger */
function showActions({ unanswered, lastSettlement }) {
  const free = isOpen() && unanswered.length === 0;
  const bare = staged.size === 0 && standing().length === 0;
  const may = {
    cancel: free && !bare,
    rebet: free && bare && Boolean(lastSettlement),
    confirm: free && staged.size > 0,
  };
  paint(actions, [may, staged.size > 0], () => [
    button(
      "",
      { press: cancel, disabled: !may.cancel },
      staged.size > 0 ? t("Clear") : t("Cancel bets"),
    ),
    button("", { press: rebet, disabled: !may.rebet }, t("Rebet")),
    button(".primary", { press: place, disabled: !may.confirm }, t("Confirm")),
  ]);
}

/** @param {string} wager */
function addChip(wager) {
  const { state, board } = table;
  if (state.bank && board.wagers[wager].call) {
    // A second touch takes a call back.
    staged = new Map(staged.has(wager) ? [] : [[wager, state.bank.amount]]);
  } else {
    staged.set(wager, (staged.get(wager) ?? 0) + chosenChip);
  }
  render();
}

function rebet() {
  const bets = seat.ledger?.lastSettlement?.bets ?? [];
  const again = bets.filter(({ wager }) => isOffered(wager) && !table.board.wagers[wager].call);
  staged = new Map(again.map(({ wager }) => [wager, sum(bets, wager)]));
  render();
}

function place() {
  const { coup } = table.state;
  if (coup === null) return;
  seat.send([...staged].map(([wager, stake]) => ({ type: "place_bet", coup, wager, stake })));
  staged = new Map();
  render();
}

function cancel() {
  if (staged.size === 0) {
    // Newest first, so that what is left never falls below a minimum.
    const bets = standing().reverse();
    seat.send(bets.map(({ id, coup }) => ({ type: "cancel_bet", coup, bet: id })));
  }
  staged = new Map();
  render();
}

async function resetTotal() {
  if (await confirm(t("Start the win and loss from zero"))) seat.ledger?.reset(table.state);
  render();
}

listenToKeys();
follow(table, page, render);
