// A keyboard-mode scanner types like the keypad, but far faster than any hand. So each key waits
// a moment to see whether a burst follows. Codes are cards: they are never shown or logged.

import { keyOf, pressKey } from "../shared/keys.js";
import { complaintOf, post } from "../shared/session.js";
import { t } from "../shared/words.js";
import { complain, session } from "./context.js";

const QUIET_MS = 60;
const SUFFIXES = ["Enter", "Tab"];
const SHORTEST_CODE = 2;
const SHORTEST_CODE_WITHOUT_SUFFIX = 3;
/** @type {{ key: string, at: number }[]} */
let held = [];
let timer = 0;
let scannedAt = Number.NEGATIVE_INFINITY;
let deliveries = Promise.resolve();

export function listenToScanner() {
  addEventListener("keydown", intercept, { capture: true });
}

/** @param {KeyboardEvent} event */
function intercept(event) {
  const key = keyOf(event);
  const isSuffix = SUFFIXES.includes(key);
  const isText = key.length === 1 && !event.ctrlKey && !event.metaKey;
  if (!session.about.scanner || event.isComposing || !(isText || isSuffix)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  // The second half of CR LF must not press the large button.
  const isTail = isSuffix && held.length === 0 && event.timeStamp - scannedAt < QUIET_MS;
  if (event.repeat || isTail) return;
  clearTimeout(timer);
  // A busy page hears a hand's keys in a bunch, before the timer has run.
  const last = held.at(-1);
  if (last && event.timeStamp - last.at >= QUIET_MS) release();
  if (isSuffix && held.length >= SHORTEST_CODE) {
    scannedAt = event.timeStamp; // when it was typed, however late a busy page hears of it
    scan();
  } else {
    held.push({ key, at: event.timeStamp });
    timer = setTimeout(release, QUIET_MS);
  }
}

function release() {
  const field = document.activeElement instanceof HTMLInputElement ? document.activeElement : null;
  if (!field && held.length >= SHORTEST_CODE_WITHOUT_SUFFIX) {
    scan();
    return;
  }
  for (const { key, at } of held.splice(0)) {
    if (field && key.length === 1) {
      field.setRangeText(key, field.selectionStart ?? 0, field.selectionEnd ?? 0, "end");
    } else {
      pressKey(key, at);
    }
  }
}

function scan() {
  const code = held.map(({ key }) => (key.length === 1 ? key : "")).join("");
  held = [];
  // One at a time, as the order of the cards decides their hands.
  deliveries = deliveries.then(async () => {
    const trouble = await complaintOf(await post("/console/scan", { code }));
    if (trouble) complain(`${t("A scan may be lost.")} ${trouble}`);
  });
}
