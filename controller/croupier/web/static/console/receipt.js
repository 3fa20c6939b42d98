// Says for a few seconds that a ruling was carried out: some change nothing else on the screen.

import { el } from "../shared/dom.js";

const SHOWN_MS = 6000;
const receipt = el(".receipt", { role: "status" });
let timer = 0;

/** @param {string} text */
export function showReceipt(text) {
  receipt.textContent = text;
  document.body.append(receipt);
  clearTimeout(timer);
  timer = setTimeout(() => receipt.remove(), SHOWN_MS);
}

addEventListener("refusal", () => receipt.remove());
