// The lists in a challenge's form. Each has a template of a row, whose fields have a data-key, and a
// hidden field that holds all rows as JSON.

import { all, one } from "./dom.js";

/** @param {HTMLFormElement} form */
export default function challengeForm(form) {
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
  const read = () => JSON.stringify(rows().map((row) => Object.fromEntries(fieldsOf(row).map(entryOf))));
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
      else field.value = value ?? "";
    }
    one(row, "[data-remove]").addEventListener("click", () => {
      row.remove();
      write();
    });
    template.before(row);
    return row;
  };
  const draw = () => {
    for (const row of rows()) row.remove();
    for (const values of JSON.parse(whole.value) ?? (list.dataset.least ? [{}] : [])) add(values);
    drawn = { from: whole.value, as: read() };
  };
  draw();
  whole.addEventListener("refill", draw);
  one(list, "[data-add]").addEventListener("click", () => fieldsOf(add({}))[0].focus());
  list.addEventListener("input", write);
  form.addEventListener("submit", write);
}

/** @param {HTMLElement} row */
function fieldsOf(row) {
  return /** @type {HTMLInputElement[]} */ (all(row, "[data-key]"));
}

/** @param {HTMLInputElement} field */
function entryOf({ dataset, type, checked, value }) {
  if (type === "checkbox") return [dataset.key, checked];
  return [dataset.key, type === "number" ? Number(value) : value];
}
