// The open alarms, kept up to date, and those that are over.

import { el, paint } from "../../shared/dom.js";
import { sayAlarm } from "../../shared/messages.js";
import { t } from "../../shared/words.js";
import { dateAndTime } from "../formats.js";
import { grid } from "../grid.js";
import { anchor, badge, complaint, fill, heading, hint, notice, section } from "../parts.js";
import { get, keepDoing, parameters, send } from "../server.js";

const open = el(".stack");
const past = el(".stack");
const outcome = el("div");
/** @type {string | undefined} */
let openIds;

/** @returns {Promise<Dom.Child>} */
export async function alarmsPage() {
  await keepDoing(refresh);
  return [
    heading(t("Alarms")),
    outcome,
    section("open", t("Open alarms"), open),
    section("past", t("Past alarms"), past),
  ];
}

async function refresh() {
  /** @type {{ alarms: Office.Alarm[], webhook: Office.Webhook | null }} */
  const { alarms, webhook } = await get("/api/alarms");
  paint(open, [alarms, webhook?.trouble], () => [
    webhook?.trouble && notice("caution", sayAlarm(webhook.trouble)),
    alarms.length > 0 ? alarms.map(openAlarm) : hint(t("No alarm is open.")),
  ]);
  const ids = alarms.map(({ id }) => id).join();
  if (ids === openIds) return;
  openIds = ids;
  // Not awaited, as the open ones must show while the archive is down.
  pastAlarms()
    .catch(complaint)
    .then((content) => fill(past, content));
}

/** @param {Office.Alarm} alarm */
function openAlarm(alarm) {
  const { id, acknowledged_by: name } = alarm;
  const click = async () => {
    fill(
      outcome,
      await send("/api/alarms/acknowledge", { id })
        .then(refresh)
        .then(() => null, complaint),
    );
  };
  return notice(
    name ? "caution" : "bad",
    el(
      ".alarm",
      { "data-code": alarm.code },
      el(
        "div",
        el("b", sayAlarm(alarm)),
        hint([dateAndTime(alarm.since), " ", undelivered(alarm)]),
      ),
      el(
        ".tools",
        lead(alarm),
        name
          ? badge(t("Acknowledged by {name}", { name }))
          : el("button.primary", { type: "button", click }, t("Acknowledge")),
      ),
    ),
  );
}

/** @param {Office.Alarm} alarm */
function undelivered({ delivery }) {
  const failed = delivery === "waiting" || delivery === "abandoned";
  return failed && badge(t("Not delivered to the webhook"), "caution");
}

/** To the page that tells more of it. @param {Office.Alarm} alarm */
function lead({ code, table, args }) {
  if (!table) return null;
  if (code.startsWith("journal")) return anchor("/journals", { table }, t("Journal"), ".button");
  if (code === "dealer-errors" || code === "seat-winning") {
    return anchor(
      "/review",
      args.dealer ? { dealer: args.dealer } : { table },
      t("Review"),
      ".button",
    );
  }
  return anchor(`/tables/${table}`, {}, t("Table"), ".button");
}

async function pastAlarms() {
  /** @type {{ alarms: Office.Alarm[], before: string | null }} */
  const { alarms, before } = await get("/api/alarms/past", parameters);
  return [
    grid(
      [
        { name: "since", title: t("From"), cell: (alarm) => dateAndTime(alarm.since) },
        { name: "until", title: t("Until"), cell: (alarm) => dateAndTime(alarm.resolved_at) },
        {
          name: "text",
          title: t("What happened"),
          cell: (alarm) => [sayAlarm(alarm), " ", undelivered(alarm)],
        },
        { name: "by", title: t("Acknowledged by"), cell: (alarm) => alarm.acknowledged_by ?? "–" },
      ],
      alarms,
      { empty: t("Nothing yet") },
    ),
    el(
      ".tools",
      parameters.before && anchor("/alarms", {}, t("Latest"), ".button"),
      before && anchor("/alarms", { before }, t("Older"), ".button"),
    ),
  ];
}
