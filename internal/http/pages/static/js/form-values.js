// Turns a form's fields into the JSON that the API takes.

import { fieldsOf } from "./fields.js";
import { typedTime } from "./time.js";

/**
 * A name with dots makes nested objects. An empty field is left out, or in a patch is null.
 *
 * @param {HTMLFormElement} form
 * @param {HTMLButtonElement | null} button The one that was pressed, whose name and value count too.
 * @param {boolean} isPatch
 * @returns {Record<string, any>}
 */
export function formValues(form, button, isPatch) {
  /** @type {Record<string, any>} */
  const values = {};
  const fields = /** @type {HTMLInputElement[]} */ ([
    ...form.querySelectorAll("input, select, textarea"),
    button,
  ]);
  for (const field of fields) {
    if (!field?.name || field.matches(":disabled, [type=file], [type=radio]:not(:checked)")) continue;
    const path = field.name.split(".");
    const leaf = /** @type {string} */ (path.pop());
    const value = fieldValue(field, form);
    if (value === "") {
      if (isPatch) values[path[0] ?? leaf] ??= null;
      continue;
    }
    let parent = values;
    for (const name of path) {
      parent[name] ??= {};
      parent = parent[name];
    }
    parent[leaf] = Array.isArray(value) ? [...(parent[leaf] ?? []), ...value] : value;
  }
  return values;
}

/**
 * Returns the body of a PATCH: the values that differ from those the form was given, and those as
 * `expected`. Hidden fields and the pressed button say what to do, so they are always sent.
 *
 * @param {HTMLFormElement} form
 * @param {HTMLButtonElement | null} button
 * @returns {{changes: Record<string, any>, expected: Record<string, any>}}
 */
export function formChanges(form, button) {
  const untouched = /** @type {HTMLFormElement} */ (form.cloneNode(true));
  untouched.reset();
  for (const field of fieldsOf(untouched)) if ("suggested" in field.dataset) field.value = "";
  const [given, values] = [formValues(untouched, null, true), formValues(form, button, true)];
  const differs = (/** @type {string} */ name) =>
    JSON.stringify(values[name]) !== JSON.stringify(given[name]);

  /** @type {ReturnType<typeof formChanges>} */
  const body = { changes: {}, expected: {} };
  for (const [name, value] of Object.entries(values)) {
    const field = /** @type {HTMLInputElement | null} */ (form.querySelector(`[name="${name}"]`));
    if (name === button?.name || field?.type === "hidden") body.changes[name] = value;
    else if (differs(name) || differs(field?.dataset.follows ?? name)) {
      body.changes[name] = value;
      body.expected[name] = given[name] ?? null;
    }
  }
  return body;
}

/**
 * @param {HTMLInputElement} field
 * @param {HTMLFormElement} form
 * @returns {unknown} The empty string for none.
 */
function fieldValue(field, form) {
  const { dataset, type, value } = field;
  if (dataset.with && !(/** @type {HTMLInputElement} */ (form.elements.namedItem(dataset.with)).value))
    return "";
  if ("fromLink" in dataset) return location.hash.slice(1);
  if (type === "checkbox" && !("list" in dataset)) return field.checked;
  if (type === "checkbox") return field.checked ? [dataset.list === "numbers" ? Number(value) : value] : [];
  if ("list" in dataset) {
    if (dataset.list === "numbers")
      return value.split(/[\s,，;；、]+/).flatMap((item) => (item ? Number(item) : []));
    return value.split(type === "textarea" ? "\n" : /[,，;；、]/).flatMap((item) => item.trim() || []);
  }
  if (type === "datetime-local") return typedTime(field);
  if (value === "") return "";
  if ("json" in dataset) return JSON.parse(value) ?? "";
  return type === "number" ? Number(value) : value;
}
