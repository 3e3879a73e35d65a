// The lists in a form. Each has a template of a row, whose fields have a data-key, and a hidden field that
// holds all rows as JSON. With data-ids each row keeps its id, and a new one has a negative id until it is saved.

import { all, make, one } from "./dom.js";
import { t } from "./text.js";

/** @param {HTMLFormElement} form */
export default function rowLists(form) {
  for (const list of all(form, "[data-rows]")) editRows(form, list);
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement} list
 */
function editRows(form, list) {
  const template = /** @type {HTMLTemplateElement} */ (one(list, "template"));
  const whole = /** @type {HTMLTextAreaElement} */ (one(list, "[data-json]"));
  const rows = () => all(list, ":scope > div");
  const read = () => JSON.stringify(rows().map(valuesOf));
  let lastNewId = 0;
  // Rows that are as they were drawn keep the server's own spelling, so that they do not count as edited.
  let drawn = { from: "", as: "" };
  const write = () => {
    whole.value = read() === drawn.as ? drawn.from : read();
  };
  const add = (/** @type {Record<string, any>} */ values) => {
    const row = /** @type {HTMLElement} */ (template.content.children[0].cloneNode(true));
    for (const field of fieldsOf(row)) {
      const value = values[field.dataset.key ?? ""];
      if (field.type === "checkbox") field.checked = !!value;
      else if (value !== undefined) field.value = Array.isArray(value) ? value.join("\n") : value;
    }
    if ("ids" in list.dataset) row.dataset.id = values.id ?? String(--lastNewId);
    row.dataset.waitsFor = (values.requires ?? []).join(" ");
    one(row, "[data-remove]").addEventListener("click", () => {
      row.remove();
      offerPrerequisites(rows());
      write();
    });
    template.before(row);
    return row;
  };
  const draw = () => {
    for (const row of rows()) row.remove();
    for (const values of JSON.parse(whole.value) ?? (list.dataset.least ? [{}] : [])) add(values);
    offerPrerequisites(rows());
    drawn = { from: whole.value, as: read() };
  };
  draw();
  whole.addEventListener("refill", draw);
  one(list, "[data-add]").addEventListener("click", () => {
    fieldsOf(add({}))[0].focus();
    offerPrerequisites(rows());
  });
  list.addEventListener("input", write);
  form.addEventListener("submit", write);
}

/**
 * Numbers the hints, and gives each a box for every other.
 *
 * @param {HTMLElement[]} rows
 */
function offerPrerequisites(rows) {
  for (const [place, row] of rows.entries()) {
    const [line] = all(row, "[data-requires]");
    if (!line) return;
    const ticked = [...(row.dataset.waitsFor?.split(" ") ?? []), ...prerequisitesOf(row).map(String)];
    delete row.dataset.waitsFor;
    const boxes = rows.map(({ dataset: { id = "" } }, other) => {
      const box = make("input", { type: "checkbox", value: id });
      box.checked = ticked.includes(id);
      return make("label", { class: "check" }, box, t("Hint %d", other + 1));
    });
    boxes.splice(place, 1);
    line.replaceChildren(line.children[0], ...boxes);
    line.hidden = boxes.length === 0;
    one(row, "[data-place]").textContent = t("Hint %d", place + 1);
  }
}

/** @param {HTMLElement} row */
function prerequisitesOf(row) {
  return /** @type {HTMLInputElement[]} */ (all(row, "[data-requires] :checked")).map((box) =>
    Number(box.value),
  );
}

/** @param {HTMLElement} row */
function valuesOf(row) {
  const values = Object.fromEntries(fieldsOf(row).map(entryOf));
  if (row.dataset.id) values.id = Number(row.dataset.id);
  if (prerequisitesOf(row).length > 0) values.requires = prerequisitesOf(row);
  return values;
}

/** @param {HTMLElement} row */
function fieldsOf(row) {
  return /** @type {HTMLInputElement[]} */ (all(row, "[data-key]"));
}

/** @param {HTMLInputElement} field */
function entryOf({ dataset, type, checked, value }) {
  if (type === "checkbox") return [dataset.key, checked];
  if ("items" in dataset) return [dataset.key, value.split("\n").flatMap((item) => item.trim() || [])];
  return [dataset.key, type === "number" ? Number(value) : value];
}
