import { watchLearning } from "./learning.js";
import { ask, causeOf, element, part, spelled } from "./page.js";
import { percent, titled, Zone } from "./zone.js";

/** @typedef {{ card: string | null, x: number, y: number, zone: string | null }} Seen */
/** @typedef {{ picture: string | null, cards: Seen[], problems: string[], index_px: number | null }} Sight */

const PAUSE_MS = 200;
let unsaved = false;

/** @param {Zone[]} zones */
const asJson = (zones) => JSON.stringify(Object.fromEntries(zones.map((z) => [z.hand, z.edges])));

/** @param {string | null} base64 */
function showPicture(base64) {
  part("felt").classList.toggle("blind", !base64);
  if (!base64) return;
  const picture = part("picture");
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  URL.revokeObjectURL(picture.getAttribute("src") ?? "");
  picture.setAttribute("src", URL.createObjectURL(new Blob([bytes], { type: "image/jpeg" })));
}

/**
 * @param {Seen[]} cards
 * @param {Zone[]} zones
 */
function showCards(cards, zones) {
  const marks = cards.map(({ card, x, y, zone }) => {
    const mark = element("span", spelled(card), zone);
    mark.className = "mark";
    Object.assign(mark.style, { left: percent(x), top: percent(y) });
    return mark;
  });
  part("marks").replaceChildren(...marks);
  const rows = [...zones.map((zone) => zone.hand), null].flatMap((hand) => {
    const own = cards.filter((card) => card.zone === hand).map(({ card }) => spelled(card));
    const name = hand ? titled(hand) : "Outside";
    return [element("dt", name, hand), element("dd", own.join(" ") || "none", hand)];
  });
  part("readings").replaceChildren(...rows);
}

/**
 * @param {string[]} problems
 * @param {number | null} indexPx
 */
function showAdvice(problems, indexPx) {
  const lines = problems.length ? problems : ["The picture is good."];
  const advice = part("advice");
  // A screen reader would repeat advice that was drawn again.
  if (advice.textContent !== lines.join("")) {
    advice.replaceChildren(...lines.map((line) => element("li", line)));
  }
  advice.classList.toggle("good", !problems.length);
  part("index").textContent = indexPx ? `Card indices are ${Math.floor(indexPx)} pixels long.` : "";
}

/** @param {Zone[]} zones */
function overlaps(zones) {
  /** @param {import("./zone.js").Edges[]} pair */
  const cross = ([a, b]) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
  const pairs = zones.flatMap((one, at) =>
    zones.slice(at + 1).map((other) => [one.edges, other.edges]),
  );
  return pairs.some(cross)
    ? ["Two zones overlap. A card in both goes to the one centred nearer."]
    : [];
}

/** @param {Zone[]} zones */
async function watch(zones) {
  /** @param {unknown} error */
  const blind = (error) => ({
    picture: null,
    cards: [],
    problems: [causeOf(error)],
    index_px: null,
  });
  /** @type {Sight} */
  const sight = await ask("POST", "look", asJson(zones)).catch(blind);
  showPicture(sight.picture);
  showCards(sight.cards, zones);
  showAdvice([...sight.problems, ...overlaps(zones)], sight.index_px);
  setTimeout(watch, PAUSE_MS, zones);
}

function changed() {
  unsaved = true;
  part("saved").textContent = "Not saved yet.";
}

/** @param {Zone[]} zones */
async function save(zones) {
  try {
    /** @type {{ text: string }} */
    const saved = await ask("PUT", "zones", asJson(zones));
    part("saved").textContent = saved.text;
    unsaved = false;
  } catch (error) {
    part("saved").textContent = `Not saved. ${causeOf(error)}`;
  }
}

/** @type {{ table: string, zones: Record<string, import("./zone.js").Edges> }} */
const setup = await ask("GET", "zones");
const zones = Object.entries(setup.zones).map(
  ([hand, edges]) => new Zone(part("felt"), hand, edges, changed),
);
part("table").textContent = setup.table;
part("save").onclick = () => save(zones);
addEventListener("beforeunload", (leaving) => unsaved && leaving.preventDefault());
watch(zones);
watchLearning();
