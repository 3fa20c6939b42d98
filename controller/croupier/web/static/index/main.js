import { el, paint } from "../shared/dom.js";
import { brand, languageButton } from "../shared/frame.js";
import { t } from "../shared/words.js";

const PAGES = [
  ["/scoreboard", "Scoreboard", "For the screen that players see"],
  ["/console", "Console", "For the dealer and the supervisor"],
  ["/terminal", "Terminal", "For a seat's bets"],
];
const page = el("main.index");

function render() {
  paint(page, null, () => [
    brand("Croupier", t("Baccarat")),
    el(
      "nav",
      PAGES.map(([href, title, use]) =>
        el("a.panel", { href }, el("h2", t(title)), el("p", t(use))),
      ),
    ),
    languageButton(),
  ]);
}

addEventListener("languagechange", render);
document.body.append(page);
render();
