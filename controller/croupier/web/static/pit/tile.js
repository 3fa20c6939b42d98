import { deviceLamps } from "../shared/devices.js";
import { el } from "../shared/dom.js";
import { figure, position } from "../shared/frame.js";
import { duration } from "../shared/limits.js";
import { sayAlert, sayFault, sayHold, sayPrompt } from "../shared/messages.js";
import { limits, money } from "../shared/money.js";
import { label, wagerName } from "../shared/names.js";
import { outcomeText } from "../shared/stage.js";
import { list, seatLabel, t } from "../shared/words.js";
import { faultsOf, isLive, sayCondition } from "./condition.js";

/**
 * @param {import("./condition.js").Heard} table
 * @param {string} condition
 * @param {string[]} namesakes The ids that differ from its own only by letter case.
 * @param {Dom.Child} wait How long it has been in this condition.
 * @returns {Dom.Child}
 */
export function tile(table, condition, namesakes, wait) {
  const { id, status, state, per_hour: pace, remark } = table;
  const live = isLive(condition);
  const heading = [
    el(
      "header",
      el("h2", id),
      status?.simulated === true && el(".tag", t("Simulation")),
      el(".condition", sayCondition(condition)),
    ),
    wait,
    namesakes.length > 0 &&
      el("p.namesakes", t("Easy to confuse with {tables}", { tables: list(namesakes) })),
  ];
  if (condition === "unreadable") {
    const advice = t("Its messages cannot be read. Check what is publishing under this id.");
    return [heading, el("ul", el("li", advice))];
  }
  if (!state) return heading;
  const result = state.last_result;
  return [
    heading,
    el(".figures", position(state), figure(t("Coups an hour"), (live && pace) || "–", "pace")),
    el(
      ".facts",
      result &&
        el(
          ".outcome-text",
          { "data-winner": result.winner ?? result.status },
          outcomeText(result, state.game),
        ),
      el("span", `${state.dealer ?? ""}`),
    ),
    status &&
      state.bank?.holder &&
      el(
        ".facts.holder",
        el("span", `${t("Bank")} · ${seatLabel(state.bank.holder)}`),
        el("b", money(state.bank.amount, status)),
      ),
    live && status && notices(state, status),
    live && status && [troubles(table, state, status), el(".devices", deviceLamps(status.devices))],
    live && remark && el("p.remark", t("Its history cannot be read."), " ", remark),
  ];
}

/**
 * @param {Wire.State} state A released table's has no `notices`.
 * @param {Wire.Status} status
 */
function notices({ notices = [] }, status) {
  return notices.map(({ wagers, seconds_left: seconds }) =>
    el(
      ".coming",
      el(
        "b",
        seconds
          ? t("New limits in {time}", { time: duration(seconds) })
          : t("New limits from the next coup"),
      ),
      Object.entries(wagers).map(([name, wager]) =>
        el("div", `${wagerName(name)} ${limits(wager, status)}`),
      ),
    ),
  );
}

/**
 * A hold or a fault is shown for as long as it lasts. Its alert goes once it is acknowledged.
 * @param {import("./condition.js").Heard} table
 * @param {Wire.State} state
 * @param {Wire.Status} status
 */
function troubles({ since }, { hold, prompt, alerts, without_camera: blind }, status) {
  const faults = faultsOf(status);
  const refusing = prompt.code === "no-betting" && sayPrompt(prompt);
  const causes = [
    hold && sayHold(hold),
    "unverified" in since &&
      (blind
        ? t("It is playing without the camera.")
        : t("The camera did not check its last result.")),
    ...faults.map(([name, device]) =>
      t("{device}: {fault}", { device: label(name), fault: sayFault(device) }),
    ),
    refusing && (refusing.calls || refusing.order),
  ];
  const told = [hold?.code, ...faults.flatMap(([name]) => [`${name}-fault`, `${name}-down`])];
  return el(
    "ul",
    causes.map((cause) => cause && el("li.cause", `${cause}`)),
    alerts.map((alert) => !told.includes(alert.code) && el("li", alertLines(alert, status))),
  );
}

/**
 * @param {Wire.Alert} alert
 * @param {Wire.Status} status
 */
function alertLines(alert, status) {
  return [
    `${sayAlert(alert, status)}`,
    Object.entries(alert.amounts).map(([seat, amount]) =>
      el("div", `${seatLabel(seat)} ${money(amount, status, { signed: true })}`),
    ),
  ];
}
