// The floor's staff, and how far each table has been told of changes to it.

import { el, paint } from "../../shared/dom.js";
import { t } from "../../shared/words.js";
import { grid } from "../grid.js";
import { naming, roleName } from "../names.js";
import { badge, field, fill, form, heading, hint, notice, section, select } from "../parts.js";
import { get, keepDoing, send } from "../server.js";

const differenceName = naming({
  own: () => t("Added at the table"),
  changed: () => t("PIN changed at the table"),
  removed: () => t("Removed at the table"),
  terminal: () => t("A terminal there has this name"),
  number: () => t("Has another number there"),
});

const memberList = el(".stack");
const deliveryList = el(".stack");
const outcome = el("div");
/** @type {string[]} */
let roles = [];

/** @returns {Promise<Dom.Child>} */
export async function staffPage() {
  await keepDoing(refresh);
  return [
    heading(t("Staff")),
    outcome,
    el(
      ".side-by-side",
      el(
        ".stack",
        section("add", t("Add somebody"), adding()),
        section("deliveries", t("Tables"), deliveryList),
      ),
      section("members", t("Staff"), memberList),
    ),
  ];
}

async function refresh() {
  /** @type {{ members: Office.Member[], roles: string[], deliveries: Record<string, Office.Delivery> }} */
  const staff = await get("/api/staff");
  roles = staff.roles;
  paint(memberList, staff.members, () => members(staff.members));
  paint(deliveryList, staff.deliveries, () => deliveries(staff.deliveries));
}

/** @param {Office.Member[]} all */
function members(all) {
  return grid(
    [
      {
        name: "number",
        title: t("Number"),
        key: (each) => each.number,
        cell: (each) => each.number,
      },
      {
        name: "text",
        title: t("Name"),
        key: (each) => each.name,
        cell: (each) => [each.name, !each.has_pin && [" ", badge(t("Needs a PIN"), "caution")]],
      },
      {
        name: "role",
        title: t("Role"),
        key: (each) => roleName(each.role),
        cell: (each) => roleName(each.role),
      },
      {
        name: "actions",
        title: "",
        numeric: true,
        cell: (each) => [
          el("button", { type: "button", click: () => change(each) }, t("Role or PIN")),
          " ",
          removeButton(each.name),
        ],
      },
    ],
    all,
  );
}

/** @param {Record<string, Office.Delivery>} all */
function deliveries(all) {
  const tables = Object.entries(all);
  if (tables.length === 0) return hint(t("No table has been heard yet."));
  const behind = tables.filter(([, each]) => !each.up_to_date);
  return [
    behind.length === 0
      ? notice("good", t("Every table has the latest changes."))
      : notice(
          "caution",
          t(
            "These tables have yet to get the changes. One that is away gets them when it returns.",
          ),
          el(
            "ul.behind",
            behind.map(([table, { trouble }]) =>
              el("li", el("b", table), trouble && ` · ${trouble}`),
            ),
          ),
        ),
    tables.flatMap(([table, { differences }]) =>
      differences.map(({ name, kind }) =>
        el(
          ".toolbar.difference",
          el("div", el("b", `${table} · ${name}`), hint(differenceName(kind))),
          kind === "own" && removeButton(name),
        ),
      ),
    ),
  ];
}

/**
 * @param {string} chosen
 * @param {boolean} needsPin
 */
function roleAndPin(chosen, needsPin) {
  /** @type {[string, string][]} */
  const options = roles.map((role) => [role, roleName(role)]);
  const role = select({ name: "role" }, options, chosen);
  const [pin, again] = ["pin", "again"].map((name) =>
    el("input", {
      name,
      type: "password",
      inputmode: "numeric",
      autocomplete: "new-password",
      required: needsPin,
    }),
  );
  const compare = () =>
    again.setCustomValidity(pin.value === again.value ? "" : t("The two PINs differ."));
  for (const input of [pin, again]) input.addEventListener("input", compare);
  return {
    fields: [
      field(t("Role"), role),
      field(t("New PIN"), pin),
      field(t("The same PIN again"), again),
    ],
    read: () => ({ role: role.value, pin: pin.value.normalize("NFKC").trim() }),
  };
}

function adding() {
  const name = el("input", { name: "name", required: true });
  const { fields, read } = roleAndPin("dealer", true);
  const content = el(".stack", field(t("Name"), name), fields, el("button.primary", t("Add")));
  return form("add", content, async (node) => {
    const given = name.value.trim();
    const { number } = await send("/api/staff", { name: given, ...read() });
    node.reset();
    await refresh();
    return notice(
      "good",
      t("{name} has the number {number}.", { name: given, number: `${number}` }),
    );
  });
}

/** @param {Office.Member} member */
function change({ name, role, has_pin: hasPin }) {
  const { fields, read } = roleAndPin(role, !hasPin);
  const content = [fields, hasPin && hint(t("With no new PIN, the old one stays."))];
  confirm(name, content, () => send("/api/staff", { name, ...read() }, "PUT"));
}

/** @param {string} name */
function removeButton(name) {
  const warning = t("They will be signed out, and removed from every table.");
  const click = () =>
    confirm(t("Remove {name}", { name }), el("p", warning), () =>
      send("/api/staff", { name }, "DELETE"),
    );
  return el("button.danger", { type: "button", click }, t("Remove"));
}

/**
 * @param {string} title
 * @param {Dom.Child} content
 * @param {() => Promise<unknown>} act
 */
function confirm(title, content, act) {
  const buttons = el(
    ".tools",
    el("button.primary", t("Confirm")),
    el("button", { type: "button", click: () => dialog.close() }, t("Back")),
  );
  const question = form("confirm", el(".stack", el("h2", title), content, buttons), async () => {
    await act();
    dialog.close();
    fill(outcome, notice("good", t("Done: {ruling}", { ruling: title })));
    await refresh();
    return null;
  });
  const dialog = el("dialog.panel", { "aria-label": title }, question);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}
