import { deviceLamps } from "../shared/devices.js";
import { el } from "../shared/dom.js";
import { figure, position } from "../shared/frame.js";
import { sayAlert, sayFault, sayHold, sayPrompt } from "../shared/messages.js";
import { money } from "../shared/money.js";
import { label } from "../shared/names.js";
import { outcomeText } from "../shared/stage.js";
import { list, seatLabel, t } from "../shared/words.js";
import { faultsOf, isLive, sayCondition } from "./condition.js";

/**
 * @param {import("./condition.js").Heard} table
 * @param {string} condition
 * @param {string[]} namesakes The ids that differ from its own only by letter case.
 * @returns {Dom.Child}
 */
export function tile({ id, status, state, pace }, condition, namesakes) {
  const live = isLive(condition);
  const heading = [
    el(
      "header",
      el("h2", id),
      status?.simulated === true && el(".tag", t("Simulation")),
      el(".condition", sayCondition(condition)),
    ),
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
    el(
      ".figures",
      position(state),
      figure(t("Coups an hour"), (live && pace?.per_hour) || "–", "pace"),
    ),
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
    live && status && [troubles(state, status), el(".devices", deviceLamps(status.devices))],
  ];
}

/**
 * A hold or a fault is shown for as long as it lasts. Its alert goes once it is acknowledged.
 * @param {Wire.State} state
 * @param {Wire.Status} status
 */
function troubles({ hold, prompt, alerts }, status) {
  const faults = faultsOf(status);
  const refusing = prompt.code === "no-betting" && sayPrompt(prompt);
  const causes = [
    hold && sayHold(hold),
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
