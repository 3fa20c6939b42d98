// The display's pit overview.

import { el } from "../shared/dom.js";
import { brand, languageButton, mount } from "../shared/frame.js";
import { t } from "../shared/words.js";
import { counts, overview } from "./overview.js";

const masthead = el("header.masthead");

function entitle() {
  document.title = t("Pit overview");
  masthead.replaceChildren(brand(t("Pit overview"), "Croupier"), counts, languageButton());
}

entitle();
addEventListener("languagechange", entitle);
mount(el("main.pit", masthead, overview("/socket")));
