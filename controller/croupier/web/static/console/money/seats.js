// "Seats": every seat's money, and the way to the staff's list and the receipts.

import { ask, digitPad } from "../../shared/dialog.js";
import { el } from "../../shared/dom.js";
import { button } from "../../shared/keys.js";
import { t } from "../../shared/words.js";
import { byNumber, numberOf } from "../seats.js";
import { accounts, isOverdrawn, live, sum } from "./accounts.js";
import { reconcileTheRest } from "./adjusting.js";
import { totals } from "./glance.js";
import { browseItems } from "./items.js";
import { browseReceipts } from "./receipts.js";
import { marks, serveSeat } from "./seat.js";
import { browse, PAGE_SIZE } from "./views.js";

/** @typedef {{ title: string, fits: (account: Wire.SeatAccount) => unknown }} Search */

const NAME_LENGTH_MAX = 64;

export function browseSeats() {
  const names = () => byNumber(accounts.now.seats.map(({ seat }) => seat));
  return browse({ ...seatList(t("Seats"), names), before: totals, others });
}

/**
 * @param {string} title
 * @param {() => (string | undefined)[]} names
 */
function seatList(title, names) {
  return { title, names, row, open: serveSeat, empty: t("No seat was found.") };
}

function others() {
  const { seats, items, receipts } = accounts.now;
  return [
    seats.length > PAGE_SIZE && { key: "/", text: t("Find a seat"), step: find },
    items.length > 0 && { key: "*", text: t("Staff's list"), step: browseItems },
    receipts.length > 0 && { key: ".", text: t("Receipts"), step: browseReceipts },
    seats.some(({ may }) => may.includes("reconcile")) && {
      key: "Enter",
      text: t("Reconcile all the rest"),
      step: reconcileTheRest,
    },
  ].filter((each) => !!each);
}

/** @param {string} seat */
function row(seat) {
  /** @type {(caption: string, amount: number) => Dom.Child} */
  const inPlay = (caption, amount) => amount > 0 && el("small", `${caption} ${sum(amount)}`);
  return live(
    "span.line",
    () => accounts.seat(seat),
    (account) => [
      el("span", el("span", seat), el("small", marks(account))),
      el(
        "span",
        el("b", { "data-overdrawn": isOverdrawn(account) }, sum(account.available)),
        el("span", inPlay(t("Stakes"), account.staked), " ", inPlay(t("Bank"), account.banked)),
      ),
    ],
  );
}

async function find() {
  const search = await askSearch();
  if (!search) return false;
  const names = () => accounts.now.seats.filter(search.fits).map(({ seat }) => seat);
  const found = names();
  return found.length === 1 ? serveSeat(found[0]) : browse(seatList(search.title, names));
}

/** @returns {Promise<Search | null>} */
function askSearch() {
  const field = el("input", { maxlength: NAME_LENGTH_MAX, autocomplete: "off" });
  /** @param {(typed: string) => string} change */
  const edit = (change) => {
    field.value = change(field.value).slice(0, NAME_LENGTH_MAX);
  };
  /** @param {import("../../shared/dialog.js").Answer<Search>} answer */
  const body = (answer) => {
    /** @type {(keys: string, title: string, fits: Search["fits"]) => Dom.Child} */
    const kind = (keys, title, fits) =>
      button(".quiet", { keys, press: () => answer({ title, fits }) }, el("span", title));
    const press = () => answer(byName(field.value.trim()));
    return [
      el("label.who", el("span.note", t("Seat number or name")), field),
      digitPad(edit, button(".primary", { keys: "Enter", press }, t("OK"))),
      el(
        "footer",
        kind("+", t("With credit"), ({ available }) => available),
        kind("*", t("Locked or overdrawn"), (account) => account.lock || isOverdrawn(account)),
      ),
    ];
  };
  return ask({
    title: t("Find a seat"),
    kind: ".narrow.find",
    body,
    abandon: () => edit(() => ""),
  });
}

/** Digits are a seat's whole number, so that 7 does not find 17. @param {string} typed */
function byName(typed) {
  /** @type {Search["fits"]} */
  const fits = ({ seat }) =>
    /^\d+$/.test(typed)
      ? numberOf(seat) === Number(typed)
      : seat.toLowerCase().includes(typed.toLowerCase());
  return { title: `${t("Find a seat")} · ${typed}`, fits };
}
