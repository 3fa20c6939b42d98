import { deviceLamps } from "../shared/devices.js";
import { el } from "../shared/dom.js";
import { figure, position } from "../shared/frame.js";
import { sayAlert } from "../shared/messages.js";
import { money } from "../shared/money.js";
import { label } from "../shared/names.js";
import { outcomeText } from "../shared/stage.js";
import { t } from "../shared/words.js";

export function tile({ id, status, state, pace }, condition) {
  const live = !["offline", "stopped"].includes(condition);
  const result = state?.last_result;
  return [
    el(
      "header",
      el("h2", id),
      status?.simulated && el(".tag", t("Simulation")),
      el(".condition", label(condition)),
    ),
    state &&
      el(
        ".figures",
        position(state),
        figure(t("Coups an hour"), (live && pace?.per_hour) || "–", "pace"),
      ),
    state &&
      el(
        ".facts",
        result &&
          el(
            ".outcome-text",
            { "data-winner": result.winner ?? result.status },
            outcomeText(result, state.game),
          ),
        el("span", state.dealer),
      ),
    status &&
      state?.bank?.holder &&
      el(
        ".facts",
        el("span", `${t("Bank")} · ${state.bank.holder}`),
        el("b", money(state.bank.amount, status)),
      ),
    live &&
      el(
        "ul",
        state.alerts?.map((alert) => el("li", sayAlert(alert, status))),
      ),
    live && el(".devices", deviceLamps(status.devices ?? {})),
  ];
}
