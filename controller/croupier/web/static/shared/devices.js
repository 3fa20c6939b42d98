import { el } from "./dom.js";
import { label } from "./names.js";

/** One lamp a device. A faulty one also names its trouble. */
export function deviceLamps(devices) {
  return Object.entries(devices).map(([name, { state, detail }]) =>
    el(
      ".device",
      { "data-device": name, "data-state": state, title: detail },
      el("b", state === "ok" ? "✓" : "!"),
      state === "ok" ? label(name) : `${label(name)} · ${label(state)}`,
    ),
  );
}
