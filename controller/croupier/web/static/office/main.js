// The frame of every page of the office, and the page that the address names.

import { el, paint } from "../shared/dom.js";
import { brand, languageButton, mount, showSimulated } from "../shared/frame.js";
import { number, t } from "../shared/words.js";
import { roleName } from "./names.js";
import { alarmsPage } from "./pages/alarms.js";
import { coupPage } from "./pages/coup.js";
import { dayPage } from "./pages/day.js";
import { breakPage, journalsPage } from "./pages/journals.js";
import { pitPage } from "./pages/pit.js";
import { reviewPage } from "./pages/review.js";
import { staffPage } from "./pages/staff.js";
import { tablePage } from "./pages/table.js";
import { anchor, complaint, fill, notice } from "./parts.js";
import { get, keepDoing, link, send } from "./server.js";
import { isManager, session } from "./session.js";

/** Each page by its path's first part, with the tab that it is under. */
const PAGES = new Map([
  ["", { show: pitPage, tab: "/" }],
  ["tables", { show: tablePage, tab: "/" }],
  ["day", { show: dayPage, tab: "/day" }],
  ["review", { show: reviewPage, tab: "/review" }],
  ["coup", { show: coupPage, tab: "/review" }],
  ["alarms", { show: alarmsPage, tab: "/alarms" }],
  ["journals", { show: journalsPage, tab: "/journals" }],
  ["break", { show: breakPage, tab: "/journals" }],
  ["staff", { show: staffPage, tab: "/staff" }],
]);
const page = PAGES.get(location.pathname.split("/")[1]);
const alarmCount = el("b.alarm-count", { role: "status" });
const warnings = el(".warnings");
const main = el("main.office");

/**
 * @param {string} path
 * @param {Dom.Child} text
 */
function tab(path, text) {
  return el("a", { href: link(path), "aria-current": path === page?.tab && "page" }, text);
}

function topBar() {
  return el(
    "header.top-bar",
    brand(t("Office"), "Croupier"),
    el(
      "nav",
      tab("/", t("Pit")),
      tab("/day", t("Gaming day")),
      tab("/review", t("Review")),
      tab("/alarms", [t("Alarms"), alarmCount]),
      tab("/journals", t("Journals")),
      isManager && tab("/staff", t("Staff")),
    ),
    el(".member", el("b", session.member.name), el(".caption", roleName(session.member.role))),
    languageButton(),
    el("button.quiet", { type: "button", click: signOut }, t("Sign out")),
  );
}

async function signOut() {
  try {
    await send("/api/session", {}, "DELETE");
    location.assign(link("/sign-in"));
  } catch (error) {
    main.prepend(complaint(error));
  }
}

/** @param {Office.Session} latest */
function showFloor({ member, alarms, unacknowledged, simulated, archive_trouble: trouble }) {
  // Another tab may have signed somebody else in, under whose name this page would then act.
  if (member.name !== session.member.name || member.role !== session.member.role) location.reload();
  showSimulated(simulated);
  alarmCount.classList.toggle("fresh", unacknowledged > 0);
  paint(alarmCount, alarms, () => alarms > 0 && number(alarms));
  paint(
    warnings,
    trouble,
    () => trouble && notice("bad", t("The archive is not being kept up."), " ", trouble),
  );
}

function showSilence() {
  paint(warnings, false, () => notice("bad", t("The connection is lost. Reconnecting…")));
}

/** A demo's link for somebody else. */
function followLink() {
  if (location.hash.includes("pin=")) location.replace(link("/sign-in") + location.hash);
}

followLink();
addEventListener("hashchange", followLink);
addEventListener("languagechange", (event) => event.isTrusted || location.reload());
// The Back button must not bring back a page of somebody who has signed out.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
mount(el(".frame", topBar(), warnings, main));
showFloor(session);
keepDoing(() => get("/api/session").then(showFloor, showSilence));
try {
  fill(main, await page?.show());
} catch (error) {
  const back = page && link(page.tab) !== location.href ? page.tab : "/";
  fill(main, complaint(error), anchor(back, {}, t("Back")));
}
