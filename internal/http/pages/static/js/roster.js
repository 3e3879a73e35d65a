// Shows what a roster would change, whenever the file or a choice does, and imports it on request.

import { call } from "./api.js";
import { make, one } from "./dom.js";
import { attempt } from "./forms.js";
import { t } from "./text.js";
import { carryToast } from "./toast.js";

/**
 * @typedef {object} Change
 * @property {number} [line]
 * @property {string} name
 * @property {string} display_name
 * @property {string} [section]
 * @property {string} [email]
 * @property {string} [was]
 * @property {"create" | "add" | "change" | "missing" | "remove"} action
 */

/** @typedef {{added: number, changed: number, unchanged: number, removed: number, changes: Change[]}} Outcome */

/** @param {HTMLFormElement} form */
export default function roster(form) {
  const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (one(form, `[name=${name}]`));
  const button = /** @type {HTMLButtonElement} */ (one(form, "button"));
  const preview = one(form, "[data-preview]");
  /** @type {File | undefined} */
  let file;
  let latest = 0;

  /** @returns {Promise<Outcome>} */
  const send = (/** @type {boolean} */ onlyPreview) => {
    const query = new URLSearchParams({
      preview: String(onlyPreview),
      charset: field("charset").value,
      remove_missing: String(field("remove_missing").checked),
    });
    return call("POST", `${form.dataset.path}?${query}`, file);
  };

  form.addEventListener("change", async () => {
    file = field("roster").files?.[0] ?? file;
    // Otherwise choosing the same file again, once it is mended, would be no change.
    field("roster").value = "";
    one(form, "[data-name]").textContent = file?.name ?? "";
    one(form, "[data-choices]").hidden = !file;
    button.disabled = true;
    const turn = ++latest;
    const outcome = await send(true).catch((/** @type {Error} */ error) => error);
    if (turn !== latest) return;
    if (outcome instanceof Error)
      return preview.replaceChildren(make("p", { class: "notice bad" }, outcome.message));
    preview.replaceChildren(make("p", { class: "notice" }, summary(outcome)), ...table(outcome.changes));
    button.disabled = outcome.added + outcome.changed + outcome.removed === 0;
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, async () => {
      carryToast(summary(await send(false)));
      location.reload();
    });
  });
}

/** @param {Outcome} outcome */
function summary({ added, changed, removed, unchanged }) {
  return t("New: %d. Changed: %d. Taken out: %d. Unchanged: %d.", added, changed, removed, unchanged);
}

/** @param {Change[]} changes */
function table(changes) {
  if (changes.length === 0) return [];
  const rows = changes.map((change) => {
    const [tone, text] = {
      create: ["good", t("New account")],
      add: ["info", t("Has an account, as %s", change.was ?? "")],
      change: ["warn", t("Was %s", change.was ?? "")],
      missing: ["", t("Not on the roster; stays")],
      remove: ["bad", t("Will be taken out")],
    }[change.action];
    const cells = [change.name, change.display_name, change.section, change.email];
    return make(
      "tr",
      {},
      make("td", { class: "muted tight" }, change.line),
      ...cells.map((cell) => make("td", {}, make("bdi", {}, cell))),
      make("td", {}, make("span", { class: `pill ${tone}` }, text)),
    );
  });
  const list = make("table", { class: "list" }, make("tbody", {}, ...rows));
  return [make("div", { class: "card scroll roster-preview", tabindex: "0" }, list)];
}
