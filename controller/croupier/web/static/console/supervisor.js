// A held table: what happened, what each witness saw, and the remedies that the house permits.

import { card } from "../shared/cards.js";
import { ask, choices } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { button } from "../shared/keys.js";
import { complaintOf, post } from "../shared/session.js";
import { verdictMark } from "../shared/stage.js";
import { handLabel, say, t } from "../shared/words.js";
import { session, table } from "./context.js";
import { editHands } from "./editor.js";
import { askSupervisor, rule } from "./ruling.js";

const PICTURE = "/console/picture";
const WITNESSES = { shoe: "Shoe reading", camera: "Camera reading", person: "Keyed in" };
// These cannot stand as they are, so `resume` is not among the offers; corrected, they can.
const LAYOUT_HOLDS = ["wrong-draw", "extra-card"];
const REMEDIES = [
  [{ type: "resume" }, "Keep the cards as recorded"],
  [{ type: "rebuild" }, "Rebuild in shoe order"],
  [{ type: "rescan" }, "Use the second scan"],
  [{ type: "dispose_card", remedy: "keep" }, "Keep the card for the next coup"],
  [{ type: "dispose_card", remedy: "burn" }, "Burn the card"],
  [{ type: "dispose_card", remedy: "burn-by-value" }, "Burn by the card's value"],
  [{ type: "dispose_card", remedy: "free-hand" }, "Deal a free hand"],
];

export async function superviseHold() {
  const { coup, hold } = table.state;
  const alive = () => table.state.coup === coup && table.state.hold?.code === hold.code;
  session.refreshSoon();
  let picture = null;
  if (table.status.devices.camera && session.about.member.role === "supervisor") {
    picture = await pictureOf(await fetch(PICTURE).catch(() => null));
  }
  const unlock = async () => {
    await askSupervisor(t("Show the picture"), alive, async (staff, pin) => {
      const response = await post(PICTURE, { staff, pin });
      picture = await pictureOf(response);
      return complaintOf(response);
    });
  };
  for (let ruled = false; !ruled; ) {
    const step = await ask({
      title: say(hold.text),
      kind: ".wide.supervision",
      alive,
      watch: () => [table.state.readings, table.state.offers, table.state.cards],
      body: (answer) => [
        el(
          ".evidence",
          readings(table.state),
          pictureBox(picture, () => answer(unlock)),
        ),
        choices(remedies(table.state, alive), answer),
      ],
    });
    ruled = !step || (await step());
  }
  if (picture) URL.revokeObjectURL(picture);
}

async function pictureOf(response) {
  return response?.ok ? URL.createObjectURL(await response.blob()) : null;
}

function pictureBox(picture, unlock) {
  if (!table.status.devices.camera) return null;
  const content = picture
    ? el("img", { src: picture, alt: t("The felt when the table was held") })
    : button("", { keys: "*", press: unlock }, t("Show the picture"));
  return el(".picture", content);
}

function readings(state) {
  const all = Object.values(state.readings).flat();
  const witnesses = Object.keys(WITNESSES).filter(
    (name) => all.some((reading) => reading[name]) || name in table.status.devices,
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
        state.readings[hand].map((reading) => cell(reading, witness)),
      ),
    );
  const hands = Object.keys(state.readings);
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
    state.cards.waiting > 0 &&
      el("p.note", t("Cards drawn since the hold: {}", state.cards.waiting)),
  );
}

function remedies(state, alive) {
  const item = (command, phrase, danger = false) => {
    const text = t(phrase);
    return { text, danger, value: () => rule(command, text, alive) };
  };
  const items = REMEDIES.filter(([wanted]) => table.offer(wanted)).map(([wanted, phrase]) =>
    item(table.offer(wanted), phrase),
  );
  if (table.offer({ type: "resume" }) || LAYOUT_HOLDS.includes(state.hold.code)) {
    const resume = { type: "resume", coup: state.coup };
    const seen = cameraCards(state);
    if (seen.length > 0) items.push(item({ ...resume, cards: seen }, "Take the camera's reading"));
    items.push({ text: t("Correct the cards"), value: () => correct(resume, state, alive) });
  }
  const voiding = table.offer({ type: "void" });
  if (voiding) items.push(item(voiding, "Void the coup", true));
  if (voiding && state.cards.waiting > 0) {
    items.push(item({ ...voiding, discard_waiting: true }, "Void, and discard later cards", true));
  }
  return items;
}

function cameraCards(state) {
  return Object.entries(state.readings).flatMap(([hand, cards]) =>
    cards.flatMap(({ verdict, camera }, index) =>
      verdict === "mismatch" ? [{ hand, index, card: camera }] : [],
    ),
  );
}

async function correct(resume, state, alive) {
  const title = t("Correct the cards");
  const hands = await editHands(title, state.hands, { alive });
  if (!hands) return false;
  const cards = Object.entries(hands)
    .flatMap(([hand, faces]) => faces.map((face, index) => ({ hand, index, card: face })))
    .filter(({ hand, index, card: face }) => face !== state.hands[hand].cards[index])
    .sort((one, other) => one.index - other.index); // the order of the deal
  return rule({ ...resume, cards }, title, alive);
}
