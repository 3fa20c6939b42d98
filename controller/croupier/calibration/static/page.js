// What the two halves of the calibration page share.

/** @type {Record<string, string>} */
export const SUITS = { S: "♠", H: "♥", D: "♦", C: "♣" };
const GONE = "The calibration has ended. Run croupier calibrate again.";

/** @param {string | null} card Null is a face that cannot be read. */
export const spelled = (card) => (card ? card[0].replace("T", "10") + SUITS[card[1]] : "?");

/** @param {string} id */
export function part(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`calibrate.html has no #${id}.`);
  return found;
}

/** @param {unknown} error */
export function causeOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @template Answer
 * @param {string} method
 * @param {string} path
 * @param {string} [body]
 * @returns {Promise<Answer>}
 */
export async function ask(method, path, body) {
  const response = await fetch(path, { method, body }).catch(() => null);
  if (!response || response.status === 404) throw new Error(GONE);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * @param {string} tag
 * @param {string} text
 * @param {string | null} [hand] Null is outside every zone.
 */
export function element(tag, text, hand) {
  const made = document.createElement(tag);
  made.textContent = text;
  if (hand !== undefined) made.dataset.hand = hand ?? "";
  return made;
}
