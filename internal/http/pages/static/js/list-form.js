// A form for a list of people. Whenever the file or a choice changes, it shows what each column was
// taken for and what the list would do. It imports the list on request.

import { send as sendAct } from "./acts.js";
import { all, make, one } from "./dom.js";
import { attempt } from "./forms.js";
import { t } from "./text.js";

/** @typedef {{header: string, example?: string, use?: string}} Heading */
/** @typedef {{columns: Heading[], uses: string[]}} Layout */

/**
 * @template Outcome
 * @param {HTMLFormElement} form It has the import's route in data-path.
 * @param {object} page
 * @param {(outcome: Outcome) => {nodes: Node[], changes: boolean}} page.preview
 * @param {(outcome: Outcome) => unknown} page.imported
 */
export function listForm(form, { preview, imported }) {
  const chooser = /** @type {HTMLInputElement} */ (one(form, "[type=file]"));
  const charset = /** @type {HTMLSelectElement} */ (one(form, "[name=charset]"));
  const button = /** @type {HTMLButtonElement} */ (one(form, "button.primary"));
  const [columns, outcome] = [one(form, "[data-columns]"), one(form, "[data-preview]")];
  /** @type {File | undefined} */
  let file;
  let latest = 0;

  /**
   * @param {string} suffix
   * @param {Record<string, string>} [more]
   */
  const send = (suffix, more) => {
    const query = new URLSearchParams({ name: file?.name ?? "", charset: charset.value, ...more });
    for (const box of /** @type {HTMLInputElement[]} */ (all(form, "[type=checkbox]"))) {
      query.set(box.name, String(box.checked));
    }
    const uses = /** @type {HTMLSelectElement[]} */ (all(columns, "select")).map((select) => select.value);
    if (columns.dataset.chosen) query.set("columns", uses.join() || " ");
    return sendAct("POST", `${form.dataset.path}${suffix}?${query}`, file);
  };

  form.addEventListener("change", async ({ target }) => {
    file = chooser.files?.[0] ?? file;
    // Otherwise choosing the same file again, once it is mended, would be no change.
    chooser.value = "";
    one(form, "[data-name]").textContent = file?.name ?? "";
    one(form, "[data-choices]").hidden = !file;
    button.disabled = true;
    const turn = ++latest;
    if (target instanceof Node && columns.contains(target)) columns.dataset.chosen = "yes";
    try {
      if (target === chooser || target === charset) {
        delete columns.dataset.chosen;
        columns.replaceChildren();
        const layout = await send("/columns");
        if (turn !== latest) return;
        columns.replaceChildren(...columnTable(layout));
      }
      noteIgnored(columns);
      const { nodes, changes } = preview(await send("", { preview: "true" }));
      if (turn !== latest) return;
      outcome.replaceChildren(...nodes);
      button.disabled = !changes;
    } catch (error) {
      const message = /** @type {Error} */ (error).message;
      if (turn === latest) outcome.replaceChildren(make("p", { class: "notice bad" }, message));
    }
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, async () => {
      const reply = await send("");
      file = undefined;
      one(form, "[data-choices]").hidden = true;
      for (const part of [columns, outcome]) part.replaceChildren();
      await imported(reply);
    });
  });
}

/** @param {Layout} layout */
function columnTable({ columns, uses }) {
  if (columns.length === 0) return [];
  /** @type {Record<string, string>} */
  const names = {
    "": t("Ignored"),
    username: t("User name"),
    name: t("Name"),
    "first name": t("First name"),
    "last name": t("Last name"),
    email: t("Email"),
    section: t("Class section"),
    password: t("Password"),
    team: t("Team"),
    id: t("The team's id"),
    organization: t("Organisation"),
    seat: t("Seat"),
    groups: t("Groups"),
  };
  const fields = columns.map(({ header, example, use = "" }, index) => {
    const options = ["", ...uses].map(
      (value) => new Option(names[value] ?? value, value, false, value === use),
    );
    const title = header || t("Column %d", index + 1);
    const select = make(
      "select",
      { "data-header": title, "data-blank": String(!header && !example) },
      ...options,
    );
    return make(
      "label",
      {},
      make("bdi", {}, title),
      select,
      make("small", {}, make("bdi", {}, example ?? "")),
    );
  });
  const heading = make("b", {}, t("What each column is taken for"));
  const ignored = make("p", { class: "notice warn vanishing", "data-ignored": "" });
  return [
    make(
      "div",
      { class: "card padded stack" },
      heading,
      make("div", { class: "list-columns" }, ...fields),
      ignored,
    ),
  ];
}

/** @param {HTMLElement} columns */
function noteIgnored(columns) {
  const selects = /** @type {HTMLSelectElement[]} */ (all(columns, "select"));
  const ignored = selects.filter(({ value, dataset }) => !value && dataset.blank !== "true");
  const headers = ignored.map((select) => select.dataset.header).join(", ");
  for (const note of all(columns, "[data-ignored]")) {
    note.textContent = headers && t("These columns are ignored: %s.", headers);
  }
}

/**
 * The lines of a preview, each with a last cell that says what happens to it.
 * @param {{cells: (string | number | undefined)[], tone: string, text: string}[]} lines
 */
export function previewTable(lines) {
  if (lines.length === 0) return [];
  const rows = lines.map(({ cells, tone, text }) =>
    make(
      "tr",
      {},
      ...cells.map((cell) => make("td", {}, make("bdi", {}, cell))),
      make("td", {}, make("span", { class: `pill ${tone}` }, text)),
    ),
  );
  const list = make("table", { class: "list" }, make("tbody", {}, ...rows));
  return [make("div", { class: "card scroll list-preview", tabindex: "0" }, list)];
}
