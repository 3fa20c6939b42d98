// A held table: what happened, what each witness saw, and the remedies that the house permits.

import { card } from "../shared/cards.js";
import { ask, choices } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { button } from "../shared/keys.js";
import { sayHold } from "../shared/messages.js";
import { handLabel } from "../shared/names.js";
import { complaintOf, post } from "../shared/session.js";
import { verdictMark } from "../shared/stage.js";
import { t } from "../shared/words.js";
import { session, table } from "./context.js";
import { holdPresses } from "./presses.js";
import { resultOf, summary } from "./recall.js";
import { remedies } from "./remedies.js";
import { askSupervisor } from "./ruling.js";

const PICTURE = "/console/picture";
const PICTURE_MS = 5000;
const WITNESSES = { shoe: "Shoe reading", camera: "Camera reading", person: "Keyed in" };

/** Goes from each finding to the next, until none is left or the supervisor backs out. */
export async function superviseHold() {
  session.refreshSoon();
  for (let left = false; !left && finding(); ) left = await supervise(table.state.hold);
}

/** Two findings can read alike, as for two impossible cards, but each raises its own alert. */
function finding() {
  const { hold, alerts } = table.state;
  const alert = alerts.find(({ source }) => source === "hold");
  return table.online && hold && [hold.code, hold.coup, hold.revision, alert?.id].join();
}

/** Says whether the supervisor left this finding without a ruling. */
async function supervise(hold) {
  const shown = finding();
  const alive = () => finding() === shown;
  const result = hold.revision === null ? null : await resultOf(hold.coup);
  // The felt has moved on from a finished coup, so a picture of it would mislead.
  const pictured = hold.revision === null && table.status.devices.camera;
  let picture = null;
  if (pictured && session.about.member.role === "supervisor") {
    picture = await holdPresses(fetchPicture());
  }
  const unlock = () =>
    askSupervisor(t("Show the picture"), alive, async (staff, pin) => {
      const response = await post(PICTURE, { staff, pin });
      picture = await pictureOf(response);
      return complaintOf(response);
    });
  while (alive()) {
    const step = await ask({
      title: sayHold(hold),
      kind: ".wide.supervision",
      alive,
      watch: () => [table.state.hold, table.state.offers, table.state.cards],
      body: (answer) => [
        result && summary(result),
        el(
          ".evidence",
          readings(table.state),
          pictured && pictureBox(picture, () => answer(unlock)),
        ),
        choices(remedies(table.state, result, alive), answer),
      ],
    });
    if (!step) break;
    await step();
  }
  if (picture) URL.revokeObjectURL(picture);
  return alive();
}

/** Keys wait meanwhile, so it may not take for ever. */
function fetchPicture() {
  return fetch(PICTURE, { signal: AbortSignal.timeout(PICTURE_MS) })
    .then(pictureOf)
    .catch(() => null);
}

async function pictureOf(response) {
  return response?.ok ? URL.createObjectURL(await response.blob()) : null;
}

function pictureBox(picture, unlock) {
  const content = picture
    ? el("img", { src: picture, alt: t("The felt when the table was held") })
    : button("", { keys: "*", press: unlock }, t("Show the picture"));
  return el(".picture", content);
}

function readings({ hold, cards }) {
  const all = Object.values(hold.readings).flat();
  const live = hold.revision === null; // no device has more to say of a finished coup
  const witnesses = Object.keys(WITNESSES).filter(
    (name) => all.some((reading) => reading[name]) || (live && name in table.status.devices),
  );
  const cell = (reading, witness) => {
    const face = witness === "shoe" ? reading.shoe : (reading[witness] ?? undefined);
    const verdict = witness === "camera" && reading.verdict;
    return el(
      ".reading",
      { "data-verdict": reading.verdict },
      card(face),
      verdict && verdictMark(verdict),
    );
  };
  const row = (hand, witness) =>
    el(
      "td",
      { "data-hand": hand, "data-witness": witness },
      el(
        ".row",
        hold.readings[hand].map((reading) => cell(reading, witness)),
      ),
    );
  const hands = Object.keys(hold.readings);
  return el(
    witnesses.length > 2 ? ".readings.crowded" : ".readings",
    el(
      "table",
      el(
        "tr",
        el("td"),
        witnesses.map((name) => el("th.caption", t(WITNESSES[name]))),
      ),
      hands.map((hand) =>
        el(
          "tr",
          el("th", { "data-hand": hand }, handLabel(hand)),
          witnesses.map((witness) => row(hand, witness)),
        ),
      ),
    ),
    cards.waiting > 0 &&
      el("p.note", t("Cards drawn since the hold: {count}", { count: cards.waiting })),
  );
}
