// Every table on the broker, those in trouble first.

import { el, paint } from "../shared/dom.js";
import { brand, figure, languageButton, mount, showOffline } from "../shared/frame.js";
import { SILENCE_MS, Socket } from "../shared/socket.js";
import { t } from "../shared/words.js";
import { tile } from "./tile.js";

const REDRAW_MS = 200;
const masthead = el("header.masthead");
const trouble = el("p.trouble", { role: "alert" });
const floor = el(".floor");
const tables = new Map();
let display = null; // its latest heartbeat

function hear({ topic, payload }) {
  if (topic === "heartbeat") {
    display = payload;
    showOffline(false);
    return;
  }
  const [, id, kind] = topic.split("/");
  if (!tables.has(id)) {
    const node = el("a.tile.panel", { href: `/tables/${id}`, "data-table": id });
    tables.set(id, { id, node, heardAt: Number.NEGATIVE_INFINITY });
  }
  tables.get(id)[kind] = payload;
  if (kind === "heartbeat") tables.get(id).heardAt = performance.now();
}

function condition({ heardAt, status, state }) {
  if (status?.state === "stopped") return "stopped";
  const heard = performance.now() - heardAt < SILENCE_MS - REDRAW_MS;
  return heard && status?.state === "online" && state ? state.phase : "offline";
}

function urgency(table) {
  const known = ["held", "offline"].indexOf(condition(table));
  if (known >= 0) return known;
  return table.state?.alerts?.length > 0 ? 2 : 3;
}

function render() {
  const all = [...tables.values()].sort(
    (one, other) =>
      urgency(one) - urgency(other) || one.id.localeCompare(other.id, "en", { numeric: true }),
  );
  const count = (wanted) => all.filter((table) => condition(table) === wanted).length;
  const figures = [all.length, count("held"), count("offline")];
  document.title = t("Pit overview");
  paint(masthead, figures, () => [
    brand(t("Pit overview"), "Croupier"),
    ["Tables", "Held", "Offline"].map((title, index) => figure(t(title), figures[index], title)),
    languageButton(),
  ]);
  trouble.textContent = display?.trouble
    ? `${t("The broker is out of reach.")} ${display.trouble}`
    : "";
  paint(
    floor,
    all.map(({ id }) => id),
    () =>
      all.length > 0
        ? all.map(({ node }) => node)
        : el("p.note", t("No table has been heard yet.")),
  );
  for (const table of all) {
    const now = condition(table);
    table.node.dataset.condition = now;
    paint(table.node, [now, table.status, table.state?.at, table.state?.seq, table.pace], () =>
      tile(table, now),
    );
  }
}

mount(el("main.pit", masthead, trouble, floor));
setInterval(render, REDRAW_MS);
new Socket("/socket", { heard: hear, lost: () => showOffline(true) }).connect();
