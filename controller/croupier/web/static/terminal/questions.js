// What a French game asks of this seat. It takes the place of the layout while there is any.

import { askAmount } from "../shared/amount.js";
import { ANSWERS } from "../shared/answers.js";
import { turnText } from "../shared/bank.js";
import { confirm } from "../shared/dialog.js";
import { el, paint } from "../shared/dom.js";
import { button } from "../shared/keys.js";
import { money } from "../shared/money.js";
import { handLabel } from "../shared/names.js";
import { t } from "../shared/words.js";

export class Questions {
  node = el("section.question.panel", { hidden: true });

  constructor(table, seat) {
    Object.assign(this, { table, seat });
  }

  show() {
    const { state } = this.table;
    const { ready, ledger } = this.seat;
    const asked = state.bank && this.#question(state, ledger.client);
    this.node.hidden = !asked;
    if (!asked) return;
    const answers = asked.answers.filter(Boolean);
    const disabled = !ready || ledger.unanswered.length > 0;
    this.node.classList.toggle("asking", answers.length > 0);
    paint(this.node, [asked, disabled, state.coup, state.bank.turn], () => [
      el("h2", asked.title),
      asked.note && el("p.note", asked.note),
      el(
        ".answers",
        answers.map(({ text, press, main }) =>
          button(main ? ".primary" : "", { press, disabled }, text),
        ),
      ),
    ]);
  }

  #question(state, own) {
    const { prompt, bank, coup } = state;
    if (prompt.code === "choose" && prompt.seat === own) return this.#choice(state);
    if (bank.holder === own) return this.#holding(state);
    if (bank.holder || coup) return null;
    if (bank.asked === own) return this.#offer(bank);
    if (!bank.asked && bank.seats.includes(own)) return this.#auction(bank, bank.bids[own] ?? 0);
    return { title: turnText(state) ?? t("Nobody holds the bank"), answers: [] };
  }

  /** The answers look alike, so that the screen hints at none. */
  #choice({ prompt, coup }) {
    const answers = prompt.options.map((choice) => ({
      text: t(ANSWERS[choice].text),
      main: true,
      press: () => this.#send({ type: "choose", coup, hand: prompt.to, choice }),
    }));
    return { title: t("Your turn"), note: handLabel(prompt.to), answers };
  }

  #holding({ bank }) {
    const [pass, keep] = ["pass_bank", "keep_bank"].map((type) => this.table.offer({ type }));
    const passing = async () => {
      if (await confirm(t("Pass the bank"), () => this.table.offer(pass))) this.#send(pass);
    };
    return {
      title: t("You hold the bank"),
      note: money(bank.amount, this.table.status),
      answers: [
        pass && { text: t("Pass the bank"), press: passing },
        keep && { text: t("Keep the bank"), press: () => this.#send(keep), main: true },
      ],
    };
  }

  #offer({ turn, asking, minimum }) {
    const text = t("Take the bank");
    const least = money(asking ?? minimum, this.table.status);
    return {
      title: t("The bank is offered to you"),
      note: asking ? least : t("At least {amount}", { amount: least }),
      answers: [
        { text: t("Decline"), press: () => this.#send({ type: "decline_bank", turn }) },
        { text, main: true, press: () => this.#post(text, turn, minimum, asking) },
      ],
    };
  }

  #auction({ turn, minimum }, bid) {
    const text = bid ? t("Add to the bid") : t("Bid");
    const amount = money(bid || minimum, this.table.status);
    return {
      title: t("The bank is at auction"),
      note: bid ? t("Your bid: {amount}", { amount }) : t("At least {amount}", { amount }),
      answers: [{ text, main: true, press: () => this.#post(text, turn, bid ? 1 : minimum) }],
    };
  }

  async #post(title, turn, least, exactly = null) {
    const { status } = this.table;
    const alive = () => this.table.online && this.table.state.bank?.turn === turn;
    const amount = exactly
      ? (await confirm(`${title} · ${money(exactly, status)}`, alive)) && exactly
      : await askAmount({ title, least, status, alive });
    if (amount) this.#send({ type: "post_bank", turn, amount });
  }

  #send(command) {
    this.seat.send([command]);
    this.show();
  }
}
