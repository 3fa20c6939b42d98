const POLL_MS = 250;
const element = (id) => document.getElementById(id);

function connect(table) {
  for (const id of ["felt", "console", "scoreboard"]) element(id).src = table[id];
  for (const id of ["staff", "pin", "mqtt", "topics"]) element(id).textContent = table[id];
  element("terminal").href = table.terminal;
  element(table.buttons ? "controls" : "automatic").hidden = false;
}

function show(table) {
  for (const [id, button] of Object.entries(table.buttons ?? {})) {
    element(id).textContent = button.text;
    element(id).disabled = !button.on;
  }
  element("note").textContent = table.note ?? "";
}

async function ask(path, method = "GET") {
  const response = await fetch(path, { method });
  if (!response.ok) return null;
  const table = await response.json();
  show(table);
  return table;
}

for (const button of document.querySelectorAll("#controls button")) {
  button.addEventListener("click", () => ask(`/do/${button.id}`, "POST"));
}

try {
  connect(await ask("/table"));
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    await ask("/table");
  }
} catch {
  document.body.classList.add("over");
  element("summary").textContent = "The demo has ended. Run croupier demo to start another.";
  element("controls").hidden = true;
}
