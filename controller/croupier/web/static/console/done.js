// Says for a few seconds that a ruling was carried out: some change nothing else on the screen.

import { el } from "../shared/dom.js";

const SHOWN_MS = 6000;
const line = el(".done", { role: "status" });
let timer = 0;

/** @param {string} text */
export function showDone(text) {
  line.textContent = text;
  document.body.append(line);
  clearTimeout(timer);
  timer = setTimeout(() => line.remove(), SHOWN_MS);
}

addEventListener("refusal", () => line.remove());
