// The lists in a challenge's form. Each has a template of a row, whose fields have a data-key, and a
// hidden field that gets all rows as JSON.

import { all, one } from "./dom.js";

/** @param {HTMLFormElement} form */
export default function challengeForm(form) {
  for (const list of all(form, "[data-rows]")) {
    const template = /** @type {HTMLTemplateElement} */ (one(list, "template"));
    const add = (/** @type {Record<string, any>} */ values) => {
      const row = /** @type {HTMLElement} */ (template.content.children[0].cloneNode(true));
      for (const field of fieldsOf(row)) {
        const value = values[field.dataset.key ?? ""];
        if (field.type === "checkbox") field.checked = !!value;
        else field.value = value ?? "";
      }
      one(row, "[data-remove]").addEventListener("click", () => row.remove());
      template.before(row);
      return row;
    };
    for (const values of JSON.parse(list.dataset.rows ?? "") ?? (list.dataset.least ? [{}] : [])) add(values);
    one(list, "[data-add]").addEventListener("click", () => fieldsOf(add({}))[0].focus());
    form.addEventListener("submit", () => {
      const rows = all(list, ":scope > div").map((row) => Object.fromEntries(fieldsOf(row).map(entryOf)));
      /** @type {HTMLInputElement} */ (one(list, "[data-json]")).value = JSON.stringify(rows);
    });
  }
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
