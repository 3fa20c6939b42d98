/**
 * What `/table` answers. Only a demo that is dealt by hand has `buttons`.
 * @typedef {Record<"felt" | "console" | "scoreboard" | "terminal", string>} Links
 * @typedef {Record<"staff" | "pin" | "mqtt" | "topics", string>} Facts
 * @typedef {{ buttons?: Record<string, { text: string, on: boolean }>, note?: string }} Controls
 * @typedef {Links & Facts & Controls} Table
 */

const POLL_MS = 250;
const language = new URLSearchParams(location.search).get("lang");

/** @param {string} id */
function element(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`demo.html has no #${id}.`);
  return found;
}

/** @param {string} address */
function inLanguage(address) {
  const url = new URL(address);
  if (language) url.searchParams.set("lang", language);
  return url.href;
}

/** Keys go only to the frame that has the focus. */
function giveKeysToConsole() {
  element("console").focus({ preventScroll: true });
}

/** @param {Table} table */
function connect(table) {
  element("felt").setAttribute("src", table.felt);
  element("console").setAttribute("src", inLanguage(table.console));
  element("console").addEventListener("load", giveKeysToConsole);
  element("scoreboard").setAttribute("src", inLanguage(table.scoreboard));
  element("terminal").setAttribute("href", inLanguage(table.terminal));
  for (const id of /** @type {const} */ (["staff", "pin", "mqtt", "topics"])) {
    element(id).textContent = table[id];
  }
  element(table.buttons ? "controls" : "automatic").hidden = false;
}

/** @param {Table} table */
function show(table) {
  for (const [id, button] of Object.entries(table.buttons ?? {})) {
    element(id).textContent = button.text;
    element(id).toggleAttribute("disabled", !button.on);
  }
  element("note").textContent = table.note ?? "";
}

/** @param {string} path */
async function ask(path, method = "GET") {
  const response = await fetch(path, { method });
  if (!response.ok) return null;
  /** @type {Table} */
  const table = await response.json();
  show(table);
  return table;
}

for (const button of document.querySelectorAll("#controls button")) {
  button.addEventListener("click", () => ask(`/do/${button.id}`, "POST"));
}
element("buy-in").addEventListener("click", async () => {
  element("summary").textContent = await (await fetch("/buy-in", { method: "POST" })).text();
});
addEventListener("click", ({ detail, target }) => {
  // Not for somebody who works these buttons by keyboard, or is copying the broker's address.
  const copying = target instanceof Element && target.closest("dl, #automatic");
  if (detail > 0 && !copying) giveKeysToConsole();
});

try {
  const table = await ask("/table");
  if (!table) throw new Error("The demo refused its own page.");
  connect(table);
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    await ask("/table");
  }
} catch {
  document.body.classList.add("over");
  element("summary").textContent = "The demo has ended. Run croupier demo to start another.";
  element("controls").hidden = true;
  element("buy-in").hidden = true;
}
