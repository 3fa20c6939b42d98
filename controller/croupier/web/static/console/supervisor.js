// A held table: what happened, what each witness saw, and the remedies that the house permits.

import { card } from "../shared/cards.js";
import { ask, choices, isAsking } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { button } from "../shared/keys.js";
import { sayHold } from "../shared/messages.js";
import { handLabel } from "../shared/names.js";
import { complaintOf, post } from "../shared/session.js";
import { verdictMark } from "../shared/stage.js";
import { t } from "../shared/words.js";
import { summary } from "./briefs.js";
import { session, table } from "./context.js";
import { holdPresses } from "./presses.js";
import { pastCoups } from "./recall.js";
import { remedies } from "./remedies.js";
import { askSupervisor } from "./ruling.js";

/** @typedef {"shoe" | "camera" | "person"} Witness */

const PICTURE = "/console/picture";
const PICTURE_MS = 5000;
/** @type {[Witness, () => string][]} */
const WITNESSES = [
  ["shoe", () => t("Shoe reading")],
  ["camera", () => t("Camera reading")],
  ["person", () => t("Keyed in")],
];

/** Goes from each finding to the next, until none is left or the supervisor backs out. */
export async function superviseHold() {
  session.refreshSoon();
  while (table.online && table.state.hold) {
    if (await supervise(table.state.hold)) return;
  }
  if (!table.online) reopenOnceBack();
}

/** A lost connection closes the view, but the supervisor is still standing there. */
function reopenOnceBack() {
  const name = session.about.member?.name;
  const reopen = () => {
    const undisturbed = session.about.member?.name === name && !isAsking();
    if (undisturbed) superviseHold();
  };
  table.addEventListener("online", reopen, { once: true });
}

/** Two findings can read alike, as for two impossible cards, but each raises its own alert. */
function finding() {
  const { hold, alerts } = table.state;
  const alert = alerts.find(({ source }) => source === "hold");
  return table.online && hold && [hold.code, hold.coup, hold.revision, alert?.id].join();
}

/** Says whether the supervisor left this finding without a ruling. @param {Wire.Hold} hold */
async function supervise(hold) {
  const shown = finding();
  const alive = () => finding() === shown;
  const coups = hold.revision === null ? null : await pastCoups();
  const past = coups?.find(({ result }) => result.coup === hold.coup);
  // The felt has moved on from a finished coup, so a picture of it would mislead.
  const pictured = hold.revision === null && table.status.devices.camera;
  /** @type {string | null} */
  let picture = null;
  if (pictured && session.about.member?.role === "supervisor") {
    picture = await holdPresses(fetchPicture());
  }
  const unlock = () =>
    askSupervisor(t("Show the picture"), alive, async (staff, pin) => {
      const response = await post(PICTURE, { staff, pin });
      picture = await pictureOf(response);
      return complaintOf(response);
    });
  while (alive()) {
    /** @type {(() => unknown) | null} */
    const step = await ask({
      title: () => sayHold(hold),
      kind: ".wide.supervision",
      alive,
      watch: () => [table.state.hold, table.state.offers, table.state.cards],
      body: (answer) => [
        past && summary(past.result),
        el(
          ".evidence",
          readings(table.state.hold ?? hold),
          pictured && pictureBox(picture, () => answer(unlock)),
        ),
        choices(remedies(table.state.hold ?? hold, past, alive), answer),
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

/** @param {Response | null} response */
async function pictureOf(response) {
  return response?.ok ? URL.createObjectURL(await response.blob()) : null;
}

/**
 * @param {string | null} picture
 * @param {() => void} unlock
 */
function pictureBox(picture, unlock) {
  const content = picture
    ? el("img", { src: picture, alt: t("The felt when the table was held") })
    : button("", { keys: "*", press: unlock }, t("Show the picture"));
  return el(".picture", content);
}

/** @param {Wire.Hold} hold */
function readings(hold) {
  const { cards } = table.state;
  const all = Object.values(hold.readings).flat();
  const live = hold.revision === null; // no device has more to say of a finished coup
  const witnesses = WITNESSES.filter(
    ([name]) => all.some((reading) => reading[name]) || (live && name in table.status.devices),
  );
  /** @type {(reading: Wire.Reading, witness: Witness) => Element} */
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
  /** @type {(hand: string, witness: Witness) => Element} */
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
        witnesses.map(([, text]) => el("th.caption", text())),
      ),
      hands.map((hand) =>
        el(
          "tr",
          el("th", { "data-hand": hand }, handLabel(hand)),
          witnesses.map(([witness]) => row(hand, witness)),
        ),
      ),
    ),
    cards.waiting > 0 &&
      el("p.note", t("Cards drawn since the hold: {count}", { count: cards.waiting })),
  );
}
