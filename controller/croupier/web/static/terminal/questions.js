// What a French game asks of this seat. It takes the place of the layout while there is any.

import { askAmount, confirmAmount } from "../shared/amount.js";
import { answersOnOffer } from "../shared/answers.js";
import { turnText } from "../shared/bank.js";
import { confirm } from "../shared/dialog.js";
import { el, paint } from "../shared/dom.js";
import { BOUNCE_MS, button } from "../shared/keys.js";
import { money } from "../shared/money.js";
import { handLabel } from "../shared/names.js";
import { t } from "../shared/words.js";
import { whyBarred } from "./account.js";

/** @typedef {{ text: string, press: () => unknown, main?: boolean, stakes?: boolean }} Answer */
/** @typedef {{ title: string, note?: string, answers: (Answer | undefined)[] }} Question */

export class Questions {
  node = el("section.question.panel", { hidden: true });
  #shown = "";
  #settling = 0;

  /**
   * @param {import("../shared/table.js").Table} table
   * @param {import("./seat.js").Seat} seat
   * @param {() => void} changed
   */
  constructor(table, seat, changed) {
    this.table = table;
    this.seat = seat;
    this.changed = changed;
  }

  show() {
    const { bank, coup } = this.table.state;
    const asked = bank && this.#question(bank, this.seat.name);
    const answers = asked?.answers.filter((answer) => answer !== undefined) ?? [];
    this.#settle(answers.map(({ text }) => text).join());
    this.node.hidden = !asked;
    if (!asked) return;
    const waiting = !this.seat.maySend || this.#settling !== 0;
    const barred = Boolean(whyBarred(this.table, this.seat));
    this.node.classList.toggle("asking", answers.length > 0);
    paint(this.node, [asked, waiting, barred, coup, bank.turn], () => [
      el("h2", asked.title),
      asked.note && el("p.note", asked.note),
      el(
        ".answers",
        answers.map(({ text, press, main, stakes }) =>
          button(main ? ".primary" : "", { press, disabled: waiting || (stakes && barred) }, text),
        ),
      ),
    ]);
  }

  /** New answers wait a moment: a finger on its way was meant for the old. @param {string} shown */
  #settle(shown) {
    if (shown === this.#shown) return;
    this.#shown = shown;
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => {
      this.#settling = 0;
      this.changed();
    }, BOUNCE_MS);
  }

  /**
   * @param {Wire.BankView} bank
   * @param {string} own
   * @returns {Question | null}
   */
  #question(bank, own) {
    const { state } = this.table;
    const { code, seat, to } = state.prompt;
    if (code === "choose" && seat === own && to) return this.#choice(to);
    if (bank.holder === own) return this.#holding(bank);
    if (bank.holder || state.coup) return null;
    const least = bank.places[own]?.least;
    if (!least) return { title: turnText(state) ?? t("Nobody holds the bank"), answers: [] };
    return bank.asked ? this.#offer(bank, least) : this.#auction(bank, least, bank.bids[own]);
  }

  /** The answers look alike, so that the screen hints at none. @param {string} hand */
  #choice(hand) {
    const answers = answersOnOffer(this.table.state).map(({ offer, text }) => ({
      text,
      main: true,
      press: () => this.#send(offer),
    }));
    return { title: t("Your turn"), note: handLabel(hand), answers };
  }

  /** @param {Wire.BankView} bank */
  #holding({ amount }) {
    const pass = this.table.offer({ type: "pass_bank" });
    const keep = this.table.offer({ type: "keep_bank" });
    return {
      title: t("You hold the bank"),
      note: money(amount, this.table.status),
      answers: [
        pass && { text: t("Pass the bank"), press: () => this.#pass(pass) },
        keep && { text: t("Keep the bank"), press: () => this.#send(keep), main: true },
      ],
    };
  }

  /**
   * @param {Wire.BankView} bank
   * @param {number} least
   */
  #offer(bank, least) {
    const { turn, asking } = bank;
    const text = t("Take the bank");
    const amount = money(least, this.table.status);
    return {
      title: t("The bank is offered to you"),
      note: asking ? amount : t("At least {amount}", { amount }),
      answers: [
        { text: t("Decline"), press: () => this.#send({ type: "decline_bank", turn }) },
        { text, main: true, stakes: true, press: () => this.#post(text, bank, least) },
      ],
    };
  }

  /**
   * @param {Wire.BankView} bank
   * @param {number} least
   * @param {number} [bid]
   */
  #auction(bank, least, bid) {
    const text = bid ? t("Add to the bid") : t("Bid");
    const amount = money(bid ?? least, this.table.status);
    return {
      title: t("The bank is at auction"),
      note: bid ? t("Your bid: {amount}", { amount }) : t("At least {amount}", { amount }),
      answers: [{ text, main: true, stakes: true, press: () => this.#post(text, bank, least) }],
    };
  }

  /** @param {Wire.Offer} offer */
  async #pass(offer) {
    if (await confirm(t("Pass the bank"), () => this.table.offer(offer))) this.#send(offer);
  }

  /**
   * @param {string} title
   * @param {Wire.BankView} bank
   * @param {number} least
   */
  async #post(title, { turn, asking }, least) {
    const alive = () => this.seat.maySend && this.table.state.bank?.turn === turn;
    const question = { title, status: this.table.status, alive };
    const amount = asking ?? (await askAmount({ ...question, least }));
    const note = t("Once confirmed, this cannot be taken back.");
    if (amount && (await confirmAmount({ ...question, amount, note }))) {
      this.#send({ type: "post_bank", turn, amount });
    }
  }

  /** @param {import("./seat.js").Order} command */
  #send(command) {
    this.seat.send(command);
    this.changed();
  }
}
