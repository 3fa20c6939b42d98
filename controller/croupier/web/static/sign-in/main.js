// The office's sign-in. It goes on to the page that was asked for.

import { complaint, field, form, hint, notice } from "../office/parts.js";
import { get, keepDoing, parameters, send } from "../office/server.js";
import { el, paint } from "../shared/dom.js";
import { brand, languageButton, mount, showSimulated } from "../shared/frame.js";
import { inLanguage, t } from "../shared/words.js";

const ADD_A_MANAGER = "croupier staff add FLOOR.toml NAME --role manager";
const advice = el("div");
const who = el("input", { name: "staff", required: true, autocapitalize: "none" });
const pin = el("input", { name: "pin", type: "password", inputmode: "numeric", required: true });
const fields = [
  field(t("Staff number or name"), who),
  field(t("PIN"), pin),
  el("button.primary", t("Sign in")),
];
// On a simulated floor, a link may sign somebody in.
const linked = new URLSearchParams(location.hash.slice(1));
const isLinked = linked.has("pin");
const signInForm = form("sign-in", fields, signIn);

async function signIn() {
  const [name, given] = [who, pin].map(({ value }) => value.normalize("NFKC").trim());
  pin.value = "";
  await send("/api/sign-in", { staff: /^\d{1,9}$/.test(name) ? Number(name) : name, pin: given });
  goOn();
  return null;
}

/** Only to a page of this office, whatever the link says. */
function goOn() {
  const path = parameters.next?.startsWith("/") ? parameters.next : "/";
  location.replace(inLanguage(location.origin + path));
}

/** A manager may be added, or a demo's tables heard, while the page is open. */
async function look() {
  const office = await get("/api/sign-in");
  showSimulated(office.simulated);
  const text = t("There is no manager yet. Add one on the office's computer:");
  paint(
    advice,
    office.has_manager,
    () => !office.has_manager && notice("caution", text, el("code", ADD_A_MANAGER)),
  );
  if (office.simulated && linked.has("pin")) {
    [who.value, pin.value] = [linked.get("staff") ?? "", linked.get("pin") ?? ""];
    linked.delete("pin");
    signInForm.requestSubmit();
  } else if (office.signed_in && !isLinked) goOn();
}

history.replaceState(null, "", location.pathname + location.search);
document.title = `${t("Sign in")} · Croupier`;
addEventListener("languagechange", (event) => event.isTrusted || location.reload());
mount(
  el(
    "main.sign-in",
    el(
      ".panel",
      el("header", brand(t("Office"), "Croupier"), languageButton()),
      hint(t("For managers and surveillance.")),
      advice,
      signInForm,
    ),
  ),
);
who.focus();
keepDoing(() => look().catch((error) => paint(advice, `${error}`, () => complaint(error))));
