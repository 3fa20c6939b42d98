import { el } from "./dom.js";
import { sayFault } from "./messages.js";
import { label } from "./names.js";

/**
 * One lamp a device. A faulty one also names its trouble.
 * @param {Wire.Status["devices"]} devices
 */
export function deviceLamps(devices) {
  return Object.entries(devices).map(([name, device]) => {
    const ok = device.state === "ok";
    return el(
      ".device",
      { "data-device": name, "data-state": device.state, title: !ok && sayFault(device) },
      el("b", ok ? "✓" : "!"),
      ok ? label(name) : `${label(name)} · ${label(device.state)}`,
    );
  });
}
