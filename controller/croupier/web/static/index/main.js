import { el, paint } from "../shared/dom.js";
import { brand, languageButton } from "../shared/frame.js";
import { followLook, house } from "../shared/house.js";
import { inLanguage, t } from "../shared/words.js";

const page = el("main.index");

function render() {
  document.title = house.name ?? "Croupier";
  paint(page, [inLanguage("/"), house.name], () => [
    brand(house.name ? "" : "Croupier", t("Baccarat")),
    el(
      "nav",
      link("/scoreboard", t("Scoreboard"), t("For the screen that players see")),
      link("/console", t("Console"), t("For the dealer and the supervisor")),
      link("/terminal", t("Terminal"), t("For a seat's bets")),
      link("/overlay", t("Overlay"), t("For a video stream")),
    ),
    languageButton(),
  ]);
}

/**
 * @param {string} path
 * @param {string} title
 * @param {string} use
 */
function link(path, title, use) {
  return el("a.panel", { href: inLanguage(path) }, el("h2", title), el("p", use));
}

addEventListener("languagechange", render);
addEventListener("housechange", render);
await followLook();
document.body.append(page);
render();
